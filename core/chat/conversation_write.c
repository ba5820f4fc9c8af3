#include "core/chat/conversation_write.h"

#include <math.h>

#include "core/base/text.h"
#include "core/store/db.h"

enum { STORE_DELAY_MS = 250, TITLE_BYTES = 72 };

void conversation_store_summary(struct conversation *conversation)
{
    const struct message *head = conversation_head(conversation);
    db_run("UPDATE conversations SET destination = ?, head = ?, time = ? WHERE id = ?",
           DB_TEXT(conversation->destination), DB_INT(head ? head->id : 0), DB_INT(loop_wall()),
           DB_INT(conversation->id));
}

bool conversation_commit(void)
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
    VEC_EACH (part, message->parts)
        if (part->name && text_blank(text))
            xreplace(&text, part->name);
    char *line = text + strspn(text, " \t\r\n");
    line[strcspn(line, "\r\n")] = '\0';
    return xstrndup(line, text_fit(line, TITLE_BYTES));
}

static void store_words(const struct message *message)
{
    if (!message_has(message, PART_TEXT) || !message->id)
        return;
    AUTO_FREE char *text = message_text(message);
    AUTO_FREE char *folded = text_folded(text);
    db_run("INSERT OR REPLACE INTO words VALUES(?, ?)", DB_INT(message->id), DB_TEXT(folded));
}

static void store_message(struct conversation *conversation, size_t position)
{
    struct message *message = conversation_at(conversation, position);
    AUTO_JSON cJSON *body = message_to_json(message);
    message->parent_id = position ? conversation_at(conversation, position - 1)->id : 0;
    message->id =
        db_insert("INSERT INTO messages VALUES(NULL, ?, ?, ?, ?, ?)", DB_INT(conversation->id),
                  DB_INT(message->parent_id), DB_INT(position), DB_INT(loop_wall()), DB_JSON(body));
    store_words(message);
}

/* Stores the head, and any before it that an earlier failure kept out of the store. */
static void store_new_messages(struct conversation *conversation)
{
    size_t first = conversation->length - 1;
    while (first && !conversation_at(conversation, first - 1)->id)
        first--;
    int64_t known_id = conversation->id;
    db_begin(DB_QUICK);
    conversation_follow_purges(conversation, false);
    if (!conversation->id)
        conversation->id =
            db_insert("INSERT INTO conversations(persona, kind, title, time, project, app)"
                      " VALUES(?, ?, ?, 0, ?, ?)",
                      DB_TEXT(conversation->persona->id), DB_INT(conversation->kind),
                      DB_TEXT(conversation->title),
                      DB_TEXT(conversation->project ? conversation->project->id : NULL),
                      DB_TEXT(conversation->app ? conversation->app->id : NULL));
    for (size_t position = first; position < conversation->length; position++)
        store_message(conversation, position);
    conversation_store_summary(conversation);
    if (conversation_commit())
        return;
    conversation->id = known_id;
    for (size_t position = first; position < conversation->length; position++)
        conversation_at(conversation, position)->id = 0;
}

void conversation_add(struct conversation *conversation, struct message *message)
{
    if (!conversation->title)
        conversation->title = title_from(message);
    VEC_PUSH(conversation->newest_first, message);
    struct message **loaded = conversation->newest_first.at;
    memmove(loaded + 1, loaded, (conversation->newest_first.count - 1) * sizeof(struct message *));
    loaded[0] = message;
    conversation->length++;
    conversation->stored_parts = conversation->stored_bytes = 0;
    conversation->withholding = false;
    if (conversation->kind != CONVERSATION_PRIVATE)
        store_new_messages(conversation);
}

/* Appends only what is new, so that storing a reply costs no more than its length. */
static void store_chunks(void *context)
{
    struct conversation *conversation = context;
    const struct message *head = conversation_head(conversation);
    db_begin(DB_QUICK);
    conversation_follow_purges(conversation, false);
    /* The destination is known from the first piece on. */
    if (!conversation->stored_parts && !conversation->stored_bytes)
        conversation_store_summary(conversation);
    size_t count = conversation->withholding ? 0 : head->parts.count;
    for (size_t i = conversation->stored_parts; i < count; i++) {
        const struct part *part = &head->parts.at[i];
        size_t from = i == conversation->stored_parts ? conversation->stored_bytes : 0;
        if (part->kind != PART_CALL && from < part->text.length)
            db_run("INSERT INTO chunks VALUES(?, ?, ?)", DB_INT(head->id), DB_INT(part->kind),
                   DB_TEXT(part->text.data + from));
    }
    if (conversation_commit() && head->parts.count) {
        conversation->stored_parts = head->parts.count - 1;
        conversation->stored_bytes = VEC_LAST(head->parts).text.length;
    }
}

void conversation_grew(struct conversation *conversation)
{
    /* An excerpt cannot be resumed, and its client has what has arrived. */
    if (conversation->kind != CONVERSATION_EXCERPT && !conversation->store_timer.armed &&
        conversation_head(conversation)->id)
        timer_start(&conversation->store_timer, STORE_DELAY_MS, store_chunks, conversation);
}

static void store_body(const struct message *message)
{
    AUTO_JSON cJSON *body = message_to_json(message);
    db_run("UPDATE messages SET body = ? WHERE id = ?", DB_JSON(body), DB_INT(message->id));
    db_run("DELETE FROM chunks WHERE message = ?", DB_INT(message->id));
    store_words(message);
}

void conversation_rewrite_message(int64_t conversation, const struct message *message)
{
    struct message *old = conversation_read_message(message->id);
    AUTO_FREE char *old_title = title_from(old);
    AUTO_FREE char *title = title_from(message);
    message_free(old);
    store_body(message);
    db_run("UPDATE conversations SET title = ? WHERE id = ? AND title = ?", DB_TEXT(title),
           DB_INT(conversation), DB_TEXT(old_title));
}

/* A reply or a result that was under way cannot be searched for the text, which is gone. */
static void withhold(struct message *head)
{
    struct message *stored = conversation_read_message(head->id);
    for (size_t i = head->role == ROLE_TOOL ? stored->parts.count : 0; i < head->parts.count; i++) {
        struct part *part = &head->parts.at[i];
        if (part->refused)
            continue;
        buf_cut(&part->text, 0);
        buf_put(&part->text, part->kind == PART_CALL ? PURGED_JSON : PURGED);
        if (part->kind != PART_CALL) {
            cJSON_Delete(part->opaque);
            part->opaque = NULL;
        }
    }
    message_free(stored);
}

/* Parts past those that are stored are still to be written, and stay. */
static void read_again(struct message *message)
{
    struct message *stored = conversation_read_message(message->id);
    /* Of a reply that has just ended, the store has only the pieces. */
    bool whole = stored->status == message->status;
    size_t count = whole ? stored->parts.count : 0;
    for (size_t i = 0; i < MIN(count, message->parts.count); i++) {
        struct part loaded = message->parts.at[i];
        message->parts.at[i] = stored->parts.at[i];
        stored->parts.at[i] = loaded;
    }
    if (count)
        xreplace(&message->problem, stored->problem);
    message_free(stored);
}

void conversation_follow_purges(struct conversation *conversation, bool own)
{
    if (!conversation->id || !conversation->length)
        return;
    AUTO_QUERY struct query query =
        db_query("SELECT purges, title FROM conversations WHERE id = ? AND purges != ?",
                 DB_INT(conversation->id), DB_INT(conversation->purges));
    if (!db_row(&query))
        return;
    conversation->purges = db_int(&query, 0);
    conversation->withholding = !own;
    xreplace(&conversation->title, db_text(&query, 1));
    VEC_EACH (message, conversation->newest_first)
        if ((*message)->id && (*message)->status != MESSAGE_STREAMING)
            read_again(*message);
}

void conversation_store_head(struct conversation *conversation)
{
    struct message *head = conversation_head(conversation);
    timer_stop(&conversation->store_timer);
    usage_add(&conversation->usage, head->usage);
    if (!head->id)
        return;
    db_begin(DB_QUICK);
    conversation_follow_purges(conversation, false);
    if (conversation->withholding)
        withhold(head);
    store_body(head);
    db_run("UPDATE conversations SET input_tokens = input_tokens + ?,"
           " output_tokens = output_tokens + ?, microdollars = microdollars + ?,"
           " unpriced = unpriced OR ? WHERE id = ?",
           DB_INT(head->usage.input), DB_INT(head->usage.output),
           DB_INT(round(head->usage.usd * 1e6)), DB_INT(head->usage.unpriced),
           DB_INT(conversation->id));
    conversation_store_summary(conversation);
    conversation_commit();
}

void conversation_retitle(struct conversation *conversation, const char *title)
{
    xreplace(&conversation->title, title);
    db_run("UPDATE conversations SET title = ? WHERE id = ?", DB_TEXT(title),
           DB_INT(conversation->id));
}
