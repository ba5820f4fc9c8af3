#include "core/formats/transcript.h"

#include "core/chat/conversation_write.h"
#include "core/store/db.h"

/* In a fence longer than any run of backticks in the text. */
static void put_fenced(struct buf *out, const char *lead, const char *name, const char *text)
{
    AUTO_BUF struct buf fence = {0};
    buf_put(&fence, "```");
    size_t run = 0;
    for (const char *c = text; *c; c++) {
        run = *c == '`' ? run + 1 : 0;
        if (run == fence.length)
            buf_char(&fence, '`');
    }
    bool ends_line = *text && text[strlen(text) - 1] == '\n';
    buf_format(out, "\n%s `%s`:\n\n%s\n%s%s%s\n", lead, name, fence.data, text,
               ends_line ? "" : "\n", fence.data);
}

static void put_part(struct buf *out, const struct part *part)
{
    const char *text = buf_text(&part->text);
    switch (part->kind) {
    case PART_TEXT:
        buf_format(out, "\n%s\n", text);
        break;
    case PART_REASONING:
        if (*text)
            buf_format(out, "\n<details><summary>Reasoning</summary>\n\n%s\n\n</details>\n", text);
        break;
    case PART_CALL:
    case PART_RESULT:
        put_fenced(out, part->kind == PART_CALL ? "Call to" : "Answer of", part->tool, text);
        break;
    case PART_FILE:
        put_fenced(out, "Attached", part->name, text);
        break;
    case PART_IMAGE:
        buf_format(out, "\nAttached `%s`:\n\n![](data:%s;base64,%s)\n", part->name, part->media,
                   text);
        break;
    }
}

static void put_markdown(struct buf *out, struct conversation *conversation)
{
    buf_format(out, "# %s\n", conversation->title ? conversation->title : "");
    for (size_t at = 0; at < conversation->length; at++) {
        const struct message *message = conversation_at(conversation, at);
        if (message->role == ROLE_USER)
            buf_put(out, "\n## You\n");
        else if (message->role == ROLE_ASSISTANT)
            buf_format(out, "\n## %s (%s/%s)\n", message->author, message->provider,
                       message->model);
        else if (message->role == ROLE_CUT)
            buf_format(out, "\n## From here on, the first %zu messages were left out\n",
                       message->first_kept);
        VEC_EACH (part, message->parts)
            put_part(out, part);
        if (message->problem)
            buf_format(out, "\n*Incomplete: %s*\n", message->problem);
    }
}

static cJSON *as_tree(struct conversation *conversation)
{
    const struct message *head = conversation_head(conversation);
    cJSON *json = json_object();
    json_set_number(json, "id", (double)conversation->id);
    json_set_text(json, "title", conversation->title);
    json_set_text(json, "persona", conversation->persona->name);
    json_set_number(json, "head", head ? (double)head->id : 0);
    cJSON *messages = json_array_at(json, "messages");
    AUTO_QUERY struct query query =
        db_query("SELECT id, time FROM messages WHERE conversation = ? ORDER BY id",
                 DB_INT(conversation->id));
    while (db_row(&query)) {
        struct message *message = conversation_read_message(db_int(&query, 0));
        cJSON *entry = json_push(messages, message_to_json(message));
        json_set_number(entry, "id", (double)message->id);
        json_set_number(entry, "parent", (double)message->parent_id);
        json_set_number(entry, "time", (double)db_int(&query, 1));
        json_set(entry, "request", NULL);
        message_free(message);
    }
    return json;
}

void transcript_write(struct buf *out, struct conversation *conversation, bool as_json)
{
    if (!as_json) {
        put_markdown(out, conversation);
        return;
    }
    AUTO_JSON cJSON *tree = as_tree(conversation);
    AUTO_FREE char *text = json_pretty(tree);
    buf_format(out, "%s\n", text);
}
