#include "cli/serve/openai_messages.h"

#include "core/base/base64.h"
#include "core/base/text.h"
#include "core/chat/attach.h"

#define CLIENT_LEAD                                                                                \
    "The program that I am using adds these notes. Your own instructions come before them.\n\n"

enum { MOST_CALLS = 128 };

/* An address is never fetched, since that would let an app reach whatever this machine can. */
static bool add_data(struct message *message, const char *name, const char *url, struct error *err)
{
    const char *data = text_starts(url, "data:") ? strstr(url, ";base64,") : NULL;
    if (!data)
        return fail(err, "an image or a file must be sent as a base64 data: URL");
    data += strlen(";base64,");
    AUTO_BUF struct buf bytes = {0};
    if (!base64_decode(&bytes, data, strlen(data)))
        return fail(err, "its data: URL is not valid base64");
    return attach_bytes(message, name, &bytes, err);
}

static void add_text(struct message *message, const char *text)
{
    if (message->parts.count && VEC_LAST(message->parts).kind == PART_TEXT)
        message_append(message, PART_TEXT, "\n\n", 2);
    message_append(message, PART_TEXT, text, strlen(text));
}

static bool add_part(struct message *message, const cJSON *part, bool attaches, struct error *err)
{
    const char *type = json_text_or(part, "type", "");
    const cJSON *value = json_get(part, type);
    const char *text = cJSON_GetStringValue(value);
    if (text && (text_same(type, "text") || text_same(type, "refusal"))) {
        add_text(message, text);
        return true;
    }
    if (attaches && text_same(type, "image_url"))
        return add_data(message, "image", text ? text : json_text_or(value, "url", ""), err);
    if (attaches && text_same(type, "file"))
        return add_data(message, json_text_or(value, "filename", "file"),
                        json_text_or(value, "file_data", ""), err);
    return fail(err, "a part of type \"%.40s\" cannot be read here; send text%s", type,
                attaches ? ", image_url or file" : "");
}

static bool add_content(struct message *message, const cJSON *item, struct error *err)
{
    const cJSON *content = json_get(item, "content");
    if (cJSON_IsString(content))
        add_text(message, content->valuestring);
    else if (content && !cJSON_IsNull(content) && !cJSON_IsArray(content))
        return fail(err, "content must be text or a list of parts");
    JSON_EACH (part, content)
        if (!add_part(message, part, text_same(json_text(item, "role"), "user"), err))
            return false;
    return true;
}

static bool add_calls(struct message *message, const cJSON *item, struct error *err)
{
    if (json_count(json_get(item, "tool_calls")) > MOST_CALLS)
        return fail(err, "it has more than the limit of %d tool_calls", MOST_CALLS);
    JSON_EACH (call, json_get(item, "tool_calls")) {
        const cJSON *function = json_get(call, "function");
        if (text_blank(json_text(call, "id")) || text_blank(json_text(function, "name")))
            return fail(err, "each of tool_calls needs an id and a function with a name");
        struct part *part = message_add(message, PART_CALL);
        xreplace(&part->call_id, json_text(call, "id"));
        xreplace(&part->tool, json_text(function, "name"));
        buf_put(&part->text, json_text_or(function, "arguments", "{}"));
    }
    return true;
}

static const struct part *find_call(const struct message *reply, const char *id)
{
    VEC_EACH (part, reply->parts)
        if (part->kind == PART_CALL && text_same(part->call_id, id))
            return part;
    return NULL;
}

static struct message *begin(struct messages *all, enum role role)
{
    VEC_PUSH(*all, message_new(role));
    return VEC_LAST(*all);
}

/* The results of one reply's calls are the parts of one message. */
static bool add_result(struct messages *all, const cJSON *item, struct error *err)
{
    if (!all->count || VEC_LAST(*all)->role != ROLE_TOOL)
        begin(all, ROLE_TOOL);
    const struct part *call =
        all->count > 1 ? find_call(all->at[all->count - 2], json_text(item, "tool_call_id")) : NULL;
    if (!call)
        return fail(err, "its tool_call_id is not that of a call in the reply before it");
    struct message *said = message_new(ROLE_TOOL);
    bool read = add_content(said, item, err);
    AUTO_FREE char *text = message_text(said);
    message_free(said);
    message_answer(VEC_LAST(*all), call, text, false);
    return read;
}

static bool is_note(const cJSON *item)
{
    const char *role = json_text(item, "role");
    return text_same(role, "system") || text_same(role, "developer");
}

static bool add_message(struct messages *all, const cJSON *item, struct error *err)
{
    const char *role = json_text(item, "role");
    if (text_same(role, "user"))
        return add_content(begin(all, ROLE_USER), item, err);
    if (text_same(role, "assistant"))
        return add_content(begin(all, ROLE_ASSISTANT), item, err) &&
               add_calls(VEC_LAST(*all), item, err);
    if (text_same(role, "tool"))
        return add_result(all, item, err);
    return fail(err, "role must be system, developer, user, assistant or tool");
}

static bool says_nothing(const struct message *message)
{
    VEC_EACH (part, message->parts)
        if (part->kind != PART_TEXT || !text_blank(buf_text(&part->text)))
            return false;
    return true;
}

bool openai_read_messages(const cJSON *list, struct messages *messages, struct error *err)
{
    struct message *notes = begin(messages, ROLE_USER);
    size_t index = 0;
    JSON_EACH (item, list) {
        if (!(is_note(item) ? add_content(notes, item, err) : add_message(messages, item, err)))
            return fail_in(err, "messages[%zu]", index);
        index++;
    }
    const struct message *last = VEC_LAST(*messages);
    if (last == notes || last->role == ROLE_ASSISTANT || says_nothing(last))
        return fail(err, "messages must end with something that the user says, or a tool's result");
    if (says_nothing(notes)) {
        message_free(notes);
        VEC_REMOVE(*messages, 0);
    } else {
        buf_splice(&notes->parts.at[0].text, 0, 0, CLIENT_LEAD, strlen(CLIENT_LEAD));
    }
    return true;
}
