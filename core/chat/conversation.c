#include "core/chat/conversation.h"

#include "core/base/text.h"
#include "core/store/db.h"

enum { STORE_DELAY_MS = 250, TITLE_BYTES = 72 };

struct conversation *conversation_new(struct doc *persona)
{
    struct conversation *conversation = xmalloc(sizeof *conversation);
    *conversation = (struct conversation){.persona = persona};
    return conversation;
}

static void drop_after(struct conversation *conversation, size_t count)
{
    timer_stop(&conversation->store_timer);
    while (conversation->messages.count > count)
        message_free(conversation->messages.at[--conversation->messages.count]);
}

void conversation_free(struct conversation *conversation)
{
    if (!conversation)
        return;
    drop_after(conversation, 0);
    VEC_FREE(conversation->messages);
    free(conversation->title);
    free(conversation->destination);
    free(conversation);
}

static int64_t head_id(const struct conversation *conversation)
{
    return conversation->messages.count ? VEC_LAST(conversation->messages)->id : 0;
}

static void store_summary(const struct conversation *conversation)
{
    db_run("UPDATE conversations SET title = ?, destination = ?, head = ?, time = ?,"
           " input_tokens = ?, output_tokens = ? WHERE id = ?",
           DB_TEXT(conversation->title ? conversation->title : ""),
           DB_TEXT(conversation->destination), DB_INT(head_id(conversation)), DB_INT(loop_wall()),
           DB_INT(conversation->usage.input), DB_INT(conversation->usage.output),
           DB_INT(conversation->id));
}

static bool commit(void)
{
    struct error err;
    if (db_commit(&err))
        return true;
    error_prefix(&err, "the conversation is not being kept");
    db_note_trouble(err.text);
    return false;
}

static char *title_from(const struct message *message)
{
    AUTO_FREE char *text = message_text(message);
    char *line = text + strspn(text, " \t\r\n");
    line[strcspn(line, "\r\n")] = '\0';
    return xstrndup(line, text_fit(line, TITLE_BYTES));
}

void conversation_add(struct conversation *conversation, struct message *message)
{
    if (!conversation->title)
        conversation->title = title_from(message);
    VEC_PUSH(conversation->messages, message);
    conversation->stored_parts = conversation->stored_bytes = 0;

    /* Messages that an earlier failure kept out of the store go in now. */
    size_t first = conversation->messages.count - 1;
    while (first && !conversation->messages.at[first - 1]->id)
        first--;
    int64_t known_id = conversation->id;
    db_begin(DB_QUICK);
    if (!conversation->id)
        conversation->id =
            db_run("INSERT INTO conversations(persona, title, time) VALUES(?, '', 0) RETURNING id",
                   DB_TEXT(conversation->persona->id));
    for (size_t i = first; i < conversation->messages.count; i++) {
        struct message *next = conversation->messages.at[i];
        AUTO_JSON cJSON *body = message_to_json(next);
        next->parent_id = i ? conversation->messages.at[i - 1]->id : 0;
        next->id = db_run("INSERT INTO messages VALUES(NULL, ?, ?, ?, ?) RETURNING id",
                          DB_INT(conversation->id), DB_INT(next->parent_id), DB_INT(loop_wall()),
                          DB_JSON(body));
    }
    store_summary(conversation);
    if (commit())
        return;
    conversation->id = known_id;
    for (size_t i = first; i < conversation->messages.count; i++)
        conversation->messages.at[i]->id = 0;
}

/* Appends only what is new, so that storing a reply costs no more than its length. */
static void store_chunks(void *context)
{
    struct conversation *conversation = context;
    const struct message *head = VEC_LAST(conversation->messages);
    db_begin(DB_QUICK);
    for (size_t i = conversation->stored_parts; i < head->parts.count; i++) {
        const struct part *part = &head->parts.at[i];
        size_t from = i == conversation->stored_parts ? conversation->stored_bytes : 0;
        if (part->kind != PART_CALL && from < part->text.length)
            db_run("INSERT INTO chunks VALUES(?, ?, ?)", DB_INT(head->id), DB_INT(part->kind),
                   DB_TEXT(part->text.data + from));
    }
    if (commit() && head->parts.count) {
        conversation->stored_parts = head->parts.count - 1;
        conversation->stored_bytes = VEC_LAST(head->parts).text.length;
    }
}

void conversation_grew(struct conversation *conversation)
{
    if (!conversation->store_timer.armed && head_id(conversation))
        timer_start(&conversation->store_timer, STORE_DELAY_MS, store_chunks, conversation);
}

void conversation_store_head(struct conversation *conversation)
{
    const struct message *head = VEC_LAST(conversation->messages);
    timer_stop(&conversation->store_timer);
    conversation->usage.input += head->usage.input;
    conversation->usage.output += head->usage.output;
    AUTO_JSON cJSON *body = message_to_json(head);
    db_begin(DB_QUICK);
    db_run("UPDATE messages SET body = ? WHERE id = ?", DB_JSON(body), DB_INT(head->id));
    db_run("DELETE FROM chunks WHERE message = ?", DB_INT(head->id));
    store_summary(conversation);
    commit();
}

void conversation_rewind(struct conversation *conversation, size_t count)
{
    drop_after(conversation, count);
    if (!count)
        xreplace(&conversation->title, NULL);
    store_summary(conversation);
}

void conversation_retitle(struct conversation *conversation, const char *title)
{
    xreplace(&conversation->title, title);
    store_summary(conversation);
}
