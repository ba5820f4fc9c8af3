#include "core/chat/conversation_write.h"

#include <math.h>

#include "core/base/text.h"
#include "core/store/db.h"

enum { STORE_DELAY_MS = 250, TITLE_BYTES = 72 };

/* One statement for every such write, since preparing another would delay the end of a turn. */
static void store_row(struct conversation *conversation, struct usage more)
{
    const struct message *head = conversation_head(conversation);
    db_run("UPDATE conversations SET destination = ?, head = ?, time = ?,"
           " input_tokens = input_tokens + ?, output_tokens = output_tokens + ?,"
           " microdollars = microdollars + ?, unpriced = unpriced OR ? WHERE id = ?",
           DB_TEXT(conversation->destination), DB_INT(head ? head->id : 0), DB_INT(loop_wall()),
           DB_INT(more.input), DB_INT(more.output), DB_INT(round(more.usd * 1e6)),
           DB_INT(more.unpriced), DB_INT(conversation->id));
}

void conversation_store_place(struct conversation *conversation)
{
    store_row(conversation, (struct usage){0});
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
    size_t length = text_fit(line, TITLE_BYTES);
    return xformat("%.*s%s", (int)length, line, line[length] ? "…" : "");
}

static void store_words(const struct message *message)
{
    if (!message_has(message, PART_TEXT) || !message->id)
        return;
    AUTO_FREE char *text = message_text(message);
    AUTO_FREE char *folded = text_folded(text);
    db_run("INSERT OR REPLACE INTO words VALUES(?, ?)", DB_INT(message->id), DB_TEXT(folded));
}

static void insert_message(struct conversation *conversation, size_t position)
{
    struct message *message = conversation_at(conversation, position);
    message->parent_id = position ? conversation_at(conversation, position - 1)->id : 0;
    /* What has arrived of a streaming reply goes in `chunks`. */
    struct message shown = *message;
    shown.parts.count = message->status == MESSAGE_STREAMING ? 0 : message->parts.count;
    AUTO_JSON cJSON *body = message_to_json(&shown);
    message->id = shown.id =
        db_insert("INSERT INTO messages VALUES(NULL, ?, ?, ?, ?, ?)", DB_INT(conversation->id),
                  DB_INT(message->parent_id), DB_INT(position), DB_INT(loop_wall()), DB_JSON(body));
    store_words(&shown);
}

/* A transaction, and what to take back if it fails. */
struct write {
    struct conversation *conversation;
    int64_t known_id;
    size_t first; /* of the messages that are not stored yet */
};

static struct write write_begin(struct conversation *conversation)
{
    struct write write = {conversation, conversation->id, conversation->length};
    while (write.first && !conversation_at(conversation, write.first - 1)->id)
        write.first--;
    db_begin(DB_QUICK);
    conversation_follow_purges(conversation, false);
    return write;
}

/* The head if it is new, and any before it that an earlier failure kept out of the store. */
static void insert_new(const struct write *write)
{
    struct conversation *conversation = write->conversation;
    if (!conversation->id)
        conversation->id =
            db_insert("INSERT INTO conversations(id, persona, kind, title, time, project, app)"
                      " VALUES(nullif(?, 0), ?, ?, ?, 0, ?, ?)",
                      DB_INT(conversation->former_id), DB_TEXT(conversation->persona->id),
                      DB_INT(conversation->kind), DB_TEXT(conversation->title),
                      DB_TEXT(conversation->project ? conversation->project->id : NULL),
                      DB_TEXT(conversation->app ? conversation->app->id : NULL));
    for (size_t position = write->first; position < conversation->length; position++)
        insert_message(conversation, position);
}

static bool write_end(const struct write *write)
{
    struct conversation *conversation = write->conversation;
    if (conversation_commit())
        return true;
    conversation->id = write->known_id;
    for (size_t position = write->first; position < conversation->length; position++)
        conversation_at(conversation, position)->id = 0;
    return false;
}

/* Appends only what is new, so that storing a reply costs no more than its length. */
static void store_progress(void *context)
{
    struct conversation *conversation = context;
    const struct message *head = conversation_head(conversation);
    struct write write = write_begin(conversation);
    insert_new(&write);
    /* The destination is known from the first piece on. */
    if (!conversation->stored_parts && !conversation->stored_bytes)
        conversation_store_place(conversation);
    bool growing = head->status == MESSAGE_STREAMING && !conversation->withholding;
    for (size_t i = conversation->stored_parts; growing && i < head->parts.count; i++) {
        const struct part *part = &head->parts.at[i];
        size_t from = i == conversation->stored_parts ? conversation->stored_bytes : 0;
        if (part->kind != PART_CALL && from < part->text.length)
            db_run("INSERT INTO chunks VALUES(?, ?, ?)", DB_INT(head->id), DB_INT(part->kind),
                   DB_TEXT(part->text.data + from));
    }
    if (write_end(&write) && head->parts.count) {
        conversation->stored_parts = head->parts.count - 1;
        conversation->stored_bytes = VEC_LAST(head->parts).text.length;
    }
}

static void push(struct conversation *conversation, struct message *message)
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
}

void conversation_add(struct conversation *conversation, struct message *message)
{
    push(conversation, message);
    if (conversation->kind != CONVERSATION_PRIVATE)
        store_progress(conversation);
}

void conversation_expect(struct conversation *conversation, struct message *reply)
{
    push(conversation, reply);
    conversation_grew(conversation);
}

void conversation_grew(struct conversation *conversation)
{
    /* An excerpt cannot be resumed, and its client has what has arrived. */
    if (conversation->kind != CONVERSATION_EXCERPT && conversation->kind != CONVERSATION_PRIVATE &&
        conversation->id && !conversation->store_timer.armed)
        timer_start(&conversation->store_timer, STORE_DELAY_MS, store_progress, conversation);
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

bool conversation_store_head_with(struct conversation *conversation, loop_fn *also, void *context)
{
    struct message *head = conversation_head(conversation);
    timer_stop(&conversation->store_timer);
    if (conversation->kind == CONVERSATION_PRIVATE) {
        db_begin(DB_QUICK);
        also(context);
        return conversation_commit();
    }
    struct write write = write_begin(conversation);
    if (conversation->withholding)
        withhold(head);
    if (head->id)
        store_body(head);
    insert_new(&write);
    store_row(conversation, head->usage);
    also(context);
    return write_end(&write);
}

static void nothing(void *context)
{
}

void conversation_store_head(struct conversation *conversation)
{
    if (conversation->kind != CONVERSATION_PRIVATE)
        conversation_store_head_with(conversation, nothing, NULL);
}

void conversation_retitle(struct conversation *conversation, const char *title)
{
    xreplace(&conversation->title, title);
    db_run("UPDATE conversations SET title = ? WHERE id = ?", DB_TEXT(title),
           DB_INT(conversation->id));
}
