#include "core/providers/history.h"

#include <inttypes.h>
#include <stdio.h>

#include "core/base/index.h"
#include "core/base/text.h"
#include "core/providers/dialect.h"
#include "core/providers/model_names.h"

#define UNANSWERED                                                                                 \
    "Failed: the turn ended before this call was answered. Check its effect before repeating "     \
    "it."
/* What every provider takes in a call's id. */
#define ID_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-"
enum { LONGEST_ID = 40 };

struct repair {
    const struct endpoint *endpoint;
    const struct request *request;
    struct history history;
    struct index ids;
    size_t calls_from; /* calls before this position are told as text */
    bool binds;
    uint64_t digest;
    size_t digested; /* messages */
};

static bool is_whole_reply(const struct message *message)
{
    return message->role == ROLE_ASSISTANT && message->status == MESSAGE_COMPLETE;
}

static bool is_attachment(const struct message *message, const struct part *part)
{
    return message->role == ROLE_USER && (part->kind == PART_FILE || part->kind == PART_IMAGE);
}

static bool has_content(const struct message *message)
{
    VEC_EACH (part, message->parts)
        if ((part->kind == PART_TEXT && !text_blank(part->text.data)) ||
            (part->kind == PART_CALL && is_whole_reply(message)) || is_attachment(message, part))
            return true;
    return false;
}

static void digest_text(struct repair *repair, uint64_t tag, const char *text)
{
    uint64_t words[] = {repair->digest, tag, text ? text_hash(text, strlen(text)) : 0};
    repair->digest = text_hash((const char *)words, sizeof words);
}

/* Brings the binding up to date. No message so far may grow afterwards. */
static void bind_prefix(struct repair *repair)
{
    struct history *history = &repair->history;
    if (!repair->binds)
        return;
    for (; repair->digested < history->messages.count; repair->digested++) {
        const struct message *message = history->messages.at[repair->digested];
        VEC_EACH (part, message->parts) {
            digest_text(repair, part->kind, part->text.data);
            digest_text(repair, message->role, part->call_id);
        }
    }
    snprintf(history->binding, sizeof history->binding, "%016" PRIx64, repair->digest);
}

static bool ends_with(const struct history *history, enum role role)
{
    return history->messages.count && VEC_LAST(history->messages)->role == role;
}

/* Signed text must go back as it came, so nothing is added to it. */
static void put(struct message *message, const char *text)
{
    if (!*text)
        return;
    if (message->parts.count && VEC_LAST(message->parts).opaque)
        message_add(message, PART_TEXT);
    message_append(message, PART_TEXT, text, strlen(text));
}

static void new_paragraph(struct message *message)
{
    if (message_has(message, PART_TEXT) && VEC_LAST(message->parts).kind != PART_IMAGE)
        put(message, "\n\n");
}

/* The message to add to: the last one when it has this role. */
static struct message *open_message(struct history *history, enum role role)
{
    if (!ends_with(history, role))
        VEC_PUSH(history->messages, message_new(role));
    new_paragraph(VEC_LAST(history->messages));
    return VEC_LAST(history->messages);
}

/* Text between named tags, which are numbered if the text itself holds the closing one. */
static void put_tagged(struct message *message, const char *tag, const char *name, const char *text)
{
    AUTO_FREE char *closing = xformat("</%s", tag);
    AUTO_FREE char *unique = strstr(text, closing)
                                 ? xformat("%s-%" PRIx64, tag, text_hash(text, strlen(text)))
                                 : xstrdup(tag);
    AUTO_JSON cJSON *label = json_string(name ? name : "");
    AUTO_FREE char *quoted = json_print(label);
    const char *end = *text && text[strlen(text) - 1] != '\n' ? "\n" : "";
    AUTO_FREE char *block = xformat("<%s name=%s>\n%s%s</%s>", unique, quoted, text, end, unique);
    put(message, block);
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

static void copy_question(struct repair *repair, const struct message *from)
{
    struct message *to = open_message(&repair->history, ROLE_USER);
    bool begun = false, after_file = false;
    VEC_EACH (part, from->parts) {
        const char *text = buf_text(&part->text);
        if (part->kind == PART_IMAGE) {
            struct part *image = message_add(to, PART_IMAGE);
            buf_put(&image->text, text);
            xreplace(&image->media, part->media ? part->media : "image/png");
        } else if (part->kind == PART_FILE || (part->kind == PART_TEXT && *text)) {
            if (begun && (after_file || part->kind == PART_FILE))
                new_paragraph(to);
            begun = true;
            after_file = part->kind == PART_FILE;
            if (after_file)
                put_tagged(to, "file", part->name, text);
            else
                put(to, text);
        }
    }
}

/* Several servers refuse calls in a request that offers no tools, so they are told as text. */
static void tell_calls(struct repair *repair, struct message *to, size_t position)
{
    VEC_EACH (call, repair->request->messages[position]->parts) {
        if (call->kind != PART_CALL)
            continue;
        const struct part *result = find_result(repair->request, position, call->call_id);
        new_paragraph(to);
        put_tagged(to, "past-call", call->tool, buf_text(&call->text));
        put_tagged(open_message(&repair->history, ROLE_USER), "past-result", call->tool,
                   result ? buf_text(&result->text) : UNANSWERED);
    }
}

static void copy_call(struct repair *repair, struct part *copy, const struct part *call,
                      size_t position, bool own)
{
    const char *text = buf_text(&call->text);
    buf_put(&copy->text, is_object(text) ? text : "{}");
    xreplace(&copy->tool, call->tool);
    give_id(repair, copy, call->call_id, own);
    add_result(open_message(&repair->history, ROLE_TOOL), copy,
               find_result(repair->request, position, call->call_id));
}

/* Opens the message for a reply. *binding is NULL when it joins another, which no model saw. */
static struct message *open_reply(struct repair *repair, const char **binding)
{
    struct history *history = &repair->history;
    if (!history->messages.count && repair->endpoint->kind->dialect->user_at_ends)
        put(open_message(history, ROLE_USER), "(Earlier turns are left out.)");
    *binding = ends_with(history, ROLE_ASSISTANT) ? NULL : history->binding;
    if (*binding)
        bind_prefix(repair);
    return open_message(history, ROLE_ASSISTANT);
}

/* Few providers take an image in a result, but all take one from the user just after it. */
static void show_images(struct repair *repair, const struct part *result)
{
    JSON_EACH (given, json_get(result->opaque, ANSWER_IMAGES)) {
        struct message *to = open_message(&repair->history, ROLE_USER);
        AUTO_FREE char *label = xformat("(An image from %s, not from the user.)", result->tool);
        put(to, label);
        struct part *image = message_add(to, PART_IMAGE);
        buf_put(&image->text, json_text_or(given, "base64", ""));
        xreplace(&image->media, json_text_or(given, "media", "image/png"));
    }
}

static void copy_reply(struct repair *repair, size_t position)
{
    const struct message *from = repair->request->messages[position];
    bool whole = is_whole_reply(from);
    bool told = whole && position < repair->calls_from && message_has(from, PART_CALL);
    bool same = text_same(from->provider, repair->endpoint->name) &&
                text_same(from->model, repair->request->model);
    bool own = whole && !told && same;
    const char *binding;
    struct message *to = open_reply(repair, &binding);
    if (same)
        to->usage = from->usage;
    VEC_EACH (part, from->parts) {
        const char *bound = json_text(part->opaque, HISTORY_BOUND);
        bool intact = own && (!bound || text_same(bound, binding));
        if (part->kind == PART_TEXT && !(intact && part->opaque)) {
            put(to, buf_text(&part->text));
        } else if (part->kind == PART_CALL ? whole && !told
                                           : intact && part->kind <= PART_REASONING) {
            struct part *copy = message_add(to, part->kind);
            copy->opaque = intact ? json_copy(part->opaque) : NULL;
            if (part->kind == PART_CALL)
                copy_call(repair, copy, part, position, own);
            else
                buf_put(&copy->text, buf_text(&part->text));
        }
    }
    if (told)
        tell_calls(repair, to, position);
    const struct request *request = repair->request;
    while (++position < request->message_count && request->messages[position]->role == ROLE_TOOL)
        VEC_EACH (result, request->messages[position]->parts)
            show_images(repair, result);
}

/* A model that has just made a call, offered or not, is best answered in the form it expects. */
static size_t first_real_call(const struct endpoint *endpoint, const struct request *request,
                              bool claude)
{
    if (json_first(request->tools))
        return 0;
    size_t position = request->message_count;
    /* Claude may be behind Bedrock, which takes no calls without tools. */
    if (endpoint->kind->dialect->takes_any_calls && !claude)
        while (position && request->messages[position - 1]->role != ROLE_USER)
            position--;
    return position;
}

struct history history_repair(const struct endpoint *endpoint, const struct request *request)
{
    const struct dialect *dialect = endpoint->kind->dialect;
    bool claude = request->model && model_is_claude(request->model);
    struct repair repair = {endpoint, request,
                            .calls_from = first_real_call(endpoint, request, claude),
                            .binds = claude || dialect->binds_thinking};
    if (repair.binds) {
        AUTO_FREE char *tools = json_first(request->tools) ? json_print(request->tools) : NULL;
        digest_text(&repair, 0, request->system);
        digest_text(&repair, 0, tools);
    }
    for (size_t i = 0; i < request->message_count; i++) {
        const struct message *message = request->messages[i];
        if (message->role == ROLE_USER && has_content(message))
            copy_question(&repair, message);
        else if (message->role == ROLE_ASSISTANT && has_content(message))
            copy_reply(&repair, i);
    }
    if (ends_with(&repair.history, ROLE_ASSISTANT) && (claude || dialect->user_at_ends))
        put(open_message(&repair.history, ROLE_USER), "Continue.");
    bind_prefix(&repair);
    index_free(&repair.ids);
    return repair.history;
}

void history_free(struct history *history)
{
    messages_free(&history->messages);
}
