#include "core/providers/history.h"

#include "core/base/index.h"
#include "core/base/text.h"

#define UNANSWERED                                                                                 \
    "Not done: the turn ended before this call was answered. Check its effect before repeating "   \
    "it."
/* What every provider takes in a call's id. */
#define ID_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-"
enum { LONGEST_ID = 40 };

struct repair {
    const char *provider;
    const struct request *request;
    struct history history;
    struct index ids;
};

static bool has_content(const struct message *message)
{
    VEC_EACH (part, message->parts)
        if (part->kind == PART_TEXT ? !text_blank(part->text.data)
                                    : part->kind == PART_CALL && message->role == ROLE_ASSISTANT &&
                                          message->status == MESSAGE_COMPLETE)
            return true;
    return false;
}

/* The message to add to: the last one when it has this role. */
static struct message *open_message(struct history *history, enum role role)
{
    if (!history->messages.count || VEC_LAST(history->messages)->role != role)
        VEC_PUSH(history->messages, message_new(role));
    else if (message_has(VEC_LAST(history->messages), PART_TEXT))
        message_append(VEC_LAST(history->messages), PART_TEXT, "\n\n", 2);
    return VEC_LAST(history->messages);
}

static void give_id(struct repair *repair, struct part *call, const char *id, bool own)
{
    bool fits =
        !text_blank(id) && (own || (strlen(id) <= LONGEST_ID && !id[strspn(id, ID_CHARACTERS)]));
    call->call_id = fits ? xstrdup(id) : NULL;
    for (size_t number = repair->ids.count;
         !call->call_id || !index_add(&repair->ids, call->call_id, 0); number++) {
        free(call->call_id);
        call->call_id = xformat("levi%05zu", number);
    }
}

/* The result in the tool messages that directly follow the message at `position`. */
static const struct part *find_result(const struct request *request, size_t position,
                                      const char *id)
{
    while (++position < request->message_count && request->messages[position]->role == ROLE_TOOL)
        VEC_EACH (part, request->messages[position]->parts)
            if (part->kind == PART_RESULT && text_same(part->call_id, id))
                return part;
    return NULL;
}

static void add_result(struct message *results, const struct part *call, const struct part *found)
{
    struct part *result = message_add(results, PART_RESULT);
    buf_put(&result->text, found ? buf_text(&found->text) : UNANSWERED);
    result->refused = !found || found->refused;
    xreplace(&result->call_id, call->call_id);
    xreplace(&result->tool, call->tool);
}

static bool is_object(const char *text)
{
    AUTO_JSON cJSON *json = json_parse(text, NULL);
    return cJSON_IsObject(json);
}

static void copy_message(struct repair *repair, size_t position)
{
    const struct message *from = repair->request->messages[position];
    bool whole = from->role == ROLE_ASSISTANT && from->status == MESSAGE_COMPLETE;
    bool own = whole && text_same(from->provider, repair->provider) &&
               text_same(from->model, repair->request->model);
    struct message *to = open_message(&repair->history, from->role), *results = NULL;
    VEC_EACH (part, from->parts) {
        const char *text = buf_text(&part->text);
        if (part->kind == PART_TEXT && !(own && part->opaque)) {
            message_append(to, PART_TEXT, text, part->text.length);
            continue;
        }
        if (!(part->kind == PART_CALL ? whole : own))
            continue;
        struct part *copy = message_add(to, part->kind);
        copy->opaque = own ? json_copy(part->opaque) : NULL;
        buf_put(&copy->text, part->kind != PART_CALL || is_object(text) ? text : "{}");
        if (part->kind != PART_CALL)
            continue;
        xreplace(&copy->tool, part->tool);
        give_id(repair, copy, part->call_id, own);
        results = results ? results : open_message(&repair->history, ROLE_TOOL);
        add_result(results, copy, find_result(repair->request, position, part->call_id));
    }
}

struct history history_repair(const char *provider, const struct request *request)
{
    struct repair repair = {provider, request};
    for (size_t i = 0; i < request->message_count; i++)
        if (request->messages[i]->role != ROLE_TOOL && has_content(request->messages[i]))
            copy_message(&repair, i);
    index_free(&repair.ids);
    return repair.history;
}

void history_free(struct history *history)
{
    VEC_EACH (message, history->messages)
        message_free(*message);
    VEC_FREE(history->messages);
}
