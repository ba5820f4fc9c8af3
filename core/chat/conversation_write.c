#include "core/chat/conversation_write.h"

#include <math.h>

#include "core/base/text.h"
#include "core/chat/body.h"
#include "core/store/backlog.h"
#include "core/store/db.h"

enum { STORE_DELAY_MS = 250, TITLE_BYTES = 72 };

/* What a conversation's row is to say. */
struct place {
    int64_t id, head, time;
    char *destination;
};

static struct place place_of(struct conversation *conversation)
{
    const struct message *head = conversation_head(conversation);
    return (struct place){conversation->id, head ? head->id : 0, loop_wall(),
                          conversation->destination};
}

/* One statement for every such write, since preparing another would delay the end of a turn. */
static void store_row(struct place place, struct usage more)
{
    db_run("UPDATE conversations SET destination = ?, head = ?, time = ?,"
           " input_tokens = input_tokens + ?, output_tokens = output_tokens + ?,"
           " microdollars = microdollars + ?, unpriced = unpriced OR ? WHERE id = ?",
           DB_TEXT(place.destination), DB_INT(place.head), DB_INT(place.time), DB_INT(more.input),
           DB_INT(more.output), DB_INT(round(more.usd * 1e6)), DB_INT(more.unpriced),
           DB_INT(place.id));
}

struct move {
    struct place place;
    struct dead_end dead_end;
};

/* False when it stays, because another process has gone on from it. */
static bool delete_leaf(int64_t conversation, int64_t message)
{
    return db_run("DELETE FROM messages WHERE id = ?1 AND NOT EXISTS(SELECT 1 FROM messages"
                  " WHERE conversation = ?2 AND parent = ?1) RETURNING 1",
                  DB_INT(message), DB_INT(conversation));
}

static void store_move(void *context)
{
    AUTO_FREE struct move *move = context;
    int64_t id = move->place.id;
    bool deleted = true;
    db_begin(DB_QUICK);
    VEC_EACH (message, move->dead_end.messages)
        deleted = deleted && delete_leaf(id, *message);
    store_row(move->place, (struct usage){0});
    if ((!deleted || !move->place.head) &&
        !db_run("UPDATE conversations SET head = (SELECT coalesce(max(id), 0) FROM messages"
                " WHERE conversation = ?1) WHERE id = ?1 RETURNING head",
                DB_INT(id)) &&
        move->dead_end.empties)
        db_run("DELETE FROM conversations WHERE id = ?", DB_INT(id));
    conversation_commit();
    VEC_FREE(move->dead_end.messages);
    free(move->place.destination);
}

void conversation_store_without(struct conversation *conversation, struct dead_end dead_end)
{
    if (!conversation->id)
        return;
    struct move *move = xmalloc(sizeof *move);
    *move = (struct move){place_of(conversation), dead_end};
    move->place.destination = conversation->destination ? xstrdup(conversation->destination) : NULL;
    backlog_post(store_move, NULL, move, dead_end.bytes);
}

void conversation_store_place(struct conversation *conversation)
{
    conversation_store_without(conversation, (struct dead_end){0});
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
    AUTO_FREE char *text = message_opening(message, 2 * (size_t)TITLE_BYTES);
    VEC_EACH (part, message->parts)
        if (part->name && text_blank(text))
            xreplace(&text, part->name);
    char *line = text + strspn(text, " \t\r\n");
    line[strcspn(line, "\r\n")] = '\0';
    size_t length = text_fit(line, TITLE_BYTES);
    return xformat("%.*s%s", (int)length, line, line[length] ? "…" : "");
}

/* With `hollow` it is stored as a reply that has yet to arrive. */
static void insert_message(struct conversation *conversation, size_t position, bool hollow)
{
    struct message *message = conversation_at(conversation, position);
    message->parent_id = conversation_id_before(conversation, position);
    /* What has arrived of a streaming reply goes in `chunks`. */
    struct message shown = *message;
    shown.status = hollow ? MESSAGE_STREAMING : message->status;
    shown.parts.count = shown.status == MESSAGE_STREAMING ? 0 : message->parts.count;
    AUTO_BODY struct body body = body_of(&shown);
    message->id = db_insert("INSERT INTO messages VALUES(NULL, ?, ?, ?, ?, ?)",
                            DB_INT(conversation->id), DB_INT(message->parent_id), DB_INT(position),
                            DB_INT(loop_wall()), DB_TEXT(body.json));
    body_store_words(&body, message->id);
}

/* A transaction, and what to take back if it fails. */
struct write {
    struct conversation *conversation;
    int64_t known_id;
    size_t first; /* of the messages that are not stored yet */
    bool hollow;  /* the head's body is to follow */
};

static void pay_debts(struct conversation *conversation);

static struct write write_begin(struct conversation *conversation)
{
    pay_debts(conversation);
    struct write write = {conversation, conversation->id, conversation->length};
    while (write.first && !conversation_id_before(conversation, write.first))
        write.first--;
    db_begin(DB_QUICK);
    conversation_follow_purges(conversation);
    return write;
}

/* The head if it is new, and any before it that an earlier failure kept out of the store. */
static void insert_new(const struct write *write)
{
    struct conversation *conversation = write->conversation;
    /* Another process may have gone on in it before it could be deleted. */
    if (!conversation->id && conversation->former_id)
        conversation->id =
            db_run("SELECT id FROM conversations WHERE id = ?", DB_INT(conversation->former_id));
    if (!conversation->id)
        conversation->id =
            db_insert("INSERT INTO conversations(id, persona, kind, title, time, project, app)"
                      " VALUES(nullif(?, 0), ?, ?, ?, 0, ?, ?)",
                      DB_INT(conversation->former_id), DB_TEXT(conversation->persona->id),
                      DB_INT(conversation->kind), DB_TEXT(conversation->title),
                      DB_TEXT(conversation->project ? conversation->project->id : NULL),
                      DB_TEXT(conversation->app ? conversation->app->id : NULL));
    for (size_t position = write->first; position < conversation->length; position++)
        insert_message(conversation, position,
                       write->hollow && position + 1 == conversation->length);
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

/* How far a streaming reply is stored. */
struct mark {
    size_t part, byte;
};

/* Appends only what is new, and of that only a slice. False if there is more. */
static bool store_chunks(const struct message *reply, struct mark *mark)
{
    size_t room = LIGHT_WEIGHT;
    for (size_t i = mark->part; i < reply->parts.count; i++) {
        const struct part *part = &reply->parts.at[i];
        *mark = (struct mark){i, i == mark->part ? mark->byte : 0};
        if (part->kind == PART_CALL || mark->byte >= part->text.length)
            continue;
        const char *rest = part->text.data + mark->byte;
        size_t length = text_fit(rest, room);
        AUTO_FREE char *chunk = xstrndup(rest, length);
        db_run("INSERT INTO chunks VALUES(?, ?, ?)", DB_INT(reply->id), DB_INT(part->kind),
               DB_TEXT(chunk));
        room -= length;
        mark->byte += length;
        if (rest[length])
            return false;
    }
    return true;
}

static void store_progress_in_turn(void *conversation);

static void store_progress(struct conversation *conversation)
{
    const struct message *head = conversation_head(conversation);
    struct mark mark = {conversation->stored_parts, conversation->stored_bytes};
    struct write write = write_begin(conversation);
    insert_new(&write);
    /* The destination is known from the first piece on. */
    if (!mark.part && !mark.byte)
        store_row(place_of(conversation), (struct usage){0});
    bool growing = head->status == MESSAGE_STREAMING && !conversation->withholding;
    bool more = growing && !store_chunks(head, &mark);
    if (!write_end(&write))
        return;
    conversation->stored_parts = mark.part;
    conversation->stored_bytes = mark.byte;
    if (more)
        timer_start(&conversation->store_timer, 0, store_progress_in_turn, conversation);
}

static void store_progress_in_turn(void *conversation)
{
    if (!backlog_wait(store_progress_in_turn, conversation))
        store_progress(conversation);
}

static void stop_progress(struct conversation *conversation)
{
    timer_stop(&conversation->store_timer);
    backlog_leave(conversation);
}

void conversation_leave_head(struct conversation *conversation)
{
    stop_progress(conversation);
    bulk_release(conversation->bulk);
    conversation->bulk = NULL;
}

void conversation_push(struct conversation *conversation, struct message *message)
{
    conversation_leave_head(conversation);
    message->parent_id = conversation_id_before(conversation, conversation->length);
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
    conversation_push(conversation, message);
    if (conversation->kind != CONVERSATION_PRIVATE)
        store_progress(conversation);
}

void conversation_expect(struct conversation *conversation, struct message *reply)
{
    conversation_push(conversation, reply);
    conversation_grew(conversation);
}

void conversation_grew(struct conversation *conversation)
{
    /* An excerpt cannot be resumed, and its client has what has arrived. */
    if (conversation->kind != CONVERSATION_EXCERPT && conversation->kind != CONVERSATION_PRIVATE &&
        conversation->id && !conversation->store_timer.armed)
        timer_start(&conversation->store_timer, STORE_DELAY_MS, store_progress_in_turn,
                    conversation);
}

static void store_body(const struct message *message)
{
    AUTO_BODY struct body body = body_of(message);
    body_store(&body, message->id);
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
        part_set(part, part->kind == PART_CALL ? PURGED_JSON : PURGED);
        if (part->kind != PART_CALL) {
            cJSON_Delete(part->opaque);
            part->opaque = NULL;
        }
    }
    message_free(stored);
}

static void owe(struct conversation *conversation, struct message *message, struct bulk *bulk)
{
    VEC_PUSH(conversation->debts, (struct debt){message, bulk, conversation->purges});
}

void conversation_drop_debt(struct conversation *conversation, const struct message *message)
{
    for (size_t i = conversation->debts.count; i--;) {
        if (conversation->debts.at[i].message == message) {
            bulk_release(conversation->debts.at[i].bulk);
            VEC_REMOVE(conversation->debts, i);
        }
    }
}

/* A transaction for each, so that one which still finds no room keeps nothing else out. */
static void pay_debts(struct conversation *conversation)
{
    for (size_t i = conversation->debts.count; i--;) {
        struct debt debt = conversation->debts.at[i];
        db_begin(DB_QUICK);
        if (!debt.bulk || !bulk_is_stored(debt.bulk)) {
            conversation_follow_purges(conversation);
            if (debt.purges != conversation->purges && debt.message->role != ROLE_USER)
                withhold(debt.message);
            store_body(debt.message);
        }
        if (conversation_commit())
            conversation_drop_debt(conversation, debt.message);
    }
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

void conversation_follow_purges(struct conversation *conversation)
{
    if (!conversation->id || !conversation->length)
        return;
    AUTO_QUERY struct query query =
        db_query("SELECT purges, title FROM conversations WHERE id = ? AND purges != ?",
                 DB_INT(conversation->id), DB_INT(conversation->purges));
    if (!db_row(&query))
        return;
    conversation->purges = db_int(&query, 0);
    conversation->withholding = true;
    conversation_drop_recall(conversation);
    xreplace(&conversation->title, db_text(&query, 1));
    VEC_EACH (message, conversation->newest_first)
        if ((*message)->id && (*message)->status != MESSAGE_STREAMING)
            read_again(*message);
}

bool conversation_wait(struct conversation *conversation, loop_fn *again, void *context)
{
    struct message *head = conversation_head(conversation);
    stop_progress(conversation);
    if (backlog_wait(again, context))
        return true;
    if (conversation->kind == CONVERSATION_PRIVATE || conversation->withholding ||
        bulk_is_of(conversation->bulk, head) || !backlog_is_heavy(message_weight(head)))
        return false;
    if (!head->id) {
        struct write write = write_begin(conversation);
        write.hollow = true;
        insert_new(&write);
        store_row(place_of(conversation), (struct usage){0});
        /* That write may have been the first to learn of a purge. */
        if (!write_end(&write) || conversation->withholding)
            return false;
    }
    bulk_release(conversation->bulk);
    conversation->bulk = bulk_post(conversation, head);
    return backlog_wait(again, context);
}

bool conversation_store_head_with(struct conversation *conversation, loop_fn *also, void *context)
{
    struct message *head = conversation_head(conversation);
    stop_progress(conversation);
    if (conversation->kind == CONVERSATION_PRIVATE) {
        db_begin(DB_QUICK);
        also(context);
        return conversation_commit();
    }
    bool tried = bulk_is_of(conversation->bulk, head);
    bool heavy = !tried && backlog_is_heavy(message_weight(head));
    conversation_drop_debt(conversation, head);
    struct write write = write_begin(conversation);
    bool ahead = tried && bulk_is_stored(conversation->bulk);
    write.hollow = heavy && !conversation->withholding;
    conversation_leave_head(conversation);
    if (conversation->withholding && head->role != ROLE_USER)
        withhold(head);
    if (head->id && !write.hollow && (!ahead || conversation->withholding))
        store_body(head);
    insert_new(&write);
    store_row(place_of(conversation), head->usage);
    also(context);
    if (write_end(&write)) {
        if (write.hollow)
            owe(conversation, head, bulk_post(conversation, head));
        return true;
    }
    if (head->id && !ahead)
        owe(conversation, head, NULL);
    return false;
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
