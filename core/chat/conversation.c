/* The path in memory, and reading it from the store. conversation_write.c has the rest. */
#include "core/chat/conversation.h"

#include "core/chat/conversation_write.h"
#include "core/store/backlog.h"
#include "core/store/db.h"

struct conversation *conversation_new(struct doc *persona, enum conversation_kind kind)
{
    struct conversation *conversation = xmalloc(sizeof *conversation);
    *conversation = (struct conversation){.persona = persona, .kind = kind};
    return conversation;
}

static void unload(struct conversation *conversation, size_t count)
{
    conversation_leave_head(conversation);
    size_t kept = 0;
    for (size_t i = 0; i < conversation->newest_first.count; i++) {
        struct message *message = conversation->newest_first.at[i];
        if (i < count) {
            conversation_drop_debt(conversation, message);
            message_free(message);
        } else {
            conversation->newest_first.at[kept++] = message;
        }
    }
    conversation->newest_first.count = kept;
}

void conversation_free(struct conversation *conversation)
{
    if (!conversation)
        return;
    unload(conversation, SIZE_MAX);
    conversation_drop_recall(conversation);
    VEC_FREE(conversation->newest_first);
    VEC_FREE(conversation->debts);
    free(conversation->title);
    free(conversation->destination);
    free(conversation);
}

/* Whoever was streaming it is not us, so it is shown as far as it got. */
static void recover(struct message *message)
{
    message->status = MESSAGE_INCOMPLETE;
    xreplace(&message->problem, "interrupted");
    AUTO_QUERY struct query query = db_query(
        "SELECT kind, text FROM chunks WHERE message = ? ORDER BY rowid", DB_INT(message->id));
    while (db_row(&query))
        message_append(message, (enum part_kind)db_int(&query, 0), db_text(&query, 1),
                       strlen(db_text(&query, 1)));
}

/* From the next row, of a parent and a body. */
static struct message *read_row(struct query *query, int64_t id)
{
    bool found = db_row(query);
    AUTO_JSON cJSON *body = found ? db_json(query, 1) : NULL;
    struct message *message = message_from_json(body);
    message->id = id;
    message->parent_id = found ? db_int(query, 0) : 0;
    if (!body)
        xreplace(&message->problem, "this message is no longer in the store");
    if (message->status == MESSAGE_STREAMING)
        recover(message);
    return message;
}

struct message *conversation_read_message(int64_t id)
{
    AUTO_QUERY struct query query =
        db_query("SELECT parent, body FROM messages WHERE id = ?", DB_INT(id));
    return read_row(&query, id);
}

/* Of the newest message that is not loaded. */
static int64_t older_id(const struct conversation *conversation)
{
    return conversation->newest_first.count ? VEC_LAST(conversation->newest_first)->parent_id
                                            : conversation->unread_head;
}

static bool is_next_older(const struct conversation *conversation, size_t position)
{
    return position + 1 + conversation->newest_first.count == conversation->length;
}

static bool is_slow_to_read(int64_t id)
{
    enum { SLOW_BYTES = 1 << 20 };
    return backlog_is_heavy(SLOW_BYTES) && db_bytes("messages", "body", id) > SLOW_BYTES;
}

struct recall {
    int64_t id;
    struct message *_Atomic message; /* once it is read */
    int owners;                      /* the conversation, and the backlog */
};

static void read_recalled(void *context)
{
    struct recall *recall = context;
    struct message *message = conversation_read_message(recall->id);
    message_tokens(message);
    recall->message = message;
}

static void leave_recall(void *context)
{
    struct recall *recall = context;
    if (!recall || --recall->owners)
        return;
    message_free(recall->message);
    free(recall);
}

void conversation_drop_recall(struct conversation *conversation)
{
    leave_recall(conversation->recall);
    conversation->recall = NULL;
}

/* True if the next older message is a large one, which has then come a step nearer. */
static bool recall_older(struct conversation *conversation)
{
    int64_t id = older_id(conversation);
    struct recall *recall = conversation->recall;
    if (recall && recall->id == id) {
        if (recall->message) {
            VEC_PUSH(conversation->newest_first, recall->message);
            recall->message = NULL;
            conversation_drop_recall(conversation);
        }
        return true;
    }
    if (!is_slow_to_read(id))
        return false;
    conversation_drop_recall(conversation);
    recall = conversation->recall = xmalloc(sizeof *recall);
    *recall = (struct recall){id, NULL, .owners = 2};
    backlog_post(read_recalled, leave_recall, recall, SIZE_MAX);
    return true;
}

/*
 * Gives the weight of what it read. A query locks the store, which costs more than a row, so a long
 * walk back takes long strides.
 */
static size_t load_older(struct conversation *conversation)
{
    enum { LONGEST_STRIDE = 128 };
    size_t loaded = conversation->newest_first.count;
    size_t count = MIN(CLAMP(loaded, 1, LONGEST_STRIDE), conversation->length - loaded);
    int64_t id = older_id(conversation);
    /* The walk would copy it several times. */
    if (is_slow_to_read(id)) {
        VEC_PUSH(conversation->newest_first, conversation_read_message(id));
        return message_weight(VEC_LAST(conversation->newest_first));
    }
    AUTO_QUERY struct query query =
        db_query("WITH RECURSIVE up AS (SELECT parent, body FROM messages WHERE id = ? UNION ALL"
                 " SELECT m.parent, m.body FROM up JOIN messages m ON m.id = up.parent)"
                 " SELECT * FROM up",
                 DB_INT(id));
    size_t weight = 0;
    do {
        struct message *message = read_row(&query, id);
        weight += message_weight(message);
        VEC_PUSH(conversation->newest_first, message);
        id = message->parent_id;
    } while (id && --count && weight < LIGHT_WEIGHT && !is_slow_to_read(id));
    return weight;
}

static void load_path(struct conversation *conversation, int64_t head)
{
    unload(conversation, SIZE_MAX);
    conversation->length =
        (size_t)db_run("SELECT position + 1 FROM messages WHERE id = ?", DB_INT(head));
    conversation->unread_head = head;
    if (conversation->length && !is_slow_to_read(head))
        VEC_PUSH(conversation->newest_first, conversation_read_message(head));
}

static struct doc *remembered(const struct doctype *type, const char *id)
{
    struct doc *doc = id ? doc_by_id(type, id, true) : NULL;
    if (doc && !doc->name)
        xreplace(&doc->name, "(deleted)");
    return doc;
}

struct conversation *conversation_open(int64_t id, struct error *err)
{
    AUTO_QUERY struct query query =
        db_query("SELECT persona, kind, title, destination, head, input_tokens, output_tokens,"
                 " microdollars, unpriced, purges, project, app FROM conversations WHERE id = ?",
                 DB_INT(id));
    if (!db_row(&query)) {
        error_set(err, CONVERSATION_ABSENT, (long long)id);
        return NULL;
    }
    struct conversation *conversation = conversation_new(
        remembered(persona_type, db_text(&query, 0)), (enum conversation_kind)db_int(&query, 1));
    conversation->id = id;
    conversation->project = remembered(project_type, db_text(&query, 10));
    conversation->app = remembered(app_type, db_text(&query, 11));
    xreplace(&conversation->title, db_text(&query, 2));
    xreplace(&conversation->destination, db_text(&query, 3));
    conversation->usage =
        (struct usage){(long)db_int(&query, 5), (long)db_int(&query, 6),
                       .usd = (double)db_int(&query, 7) / 1e6, .unpriced = db_int(&query, 8) != 0};
    conversation->purges = db_int(&query, 9);
    load_path(conversation, db_int(&query, 4));
    return conversation;
}

struct message *conversation_at(struct conversation *conversation, size_t position)
{
    size_t back = conversation->length - 1 - position;
    while (conversation->newest_first.count <= back)
        load_older(conversation);
    return conversation->newest_first.at[back];
}

bool conversation_reaches(struct conversation *conversation, size_t position, size_t most)
{
    size_t weight = 0;
    while (position + conversation->newest_first.count < conversation->length) {
        if (weight >= most || recall_older(conversation))
            return false;
        weight += load_older(conversation);
    }
    return true;
}

bool conversation_load_more(struct conversation *conversation, size_t end)
{
    size_t loaded = conversation->length - conversation->newest_first.count, oldest = 0, weight = 0;
    for (size_t at = end; at-- > oldest;) {
        if (is_next_older(conversation, at) && recall_older(conversation))
            return true;
        const struct message *message = conversation_at(conversation, at);
        if (message->role == ROLE_CUT)
            oldest = MAX(oldest, message->first_kept);
        weight += at < loaded ? message_weight(message) : 0;
        if (weight > LIGHT_WEIGHT)
            return true;
    }
    return false;
}

struct message *conversation_head(struct conversation *conversation)
{
    return conversation->length ? conversation_at(conversation, conversation->length - 1) : NULL;
}

int64_t conversation_id_before(struct conversation *conversation, size_t end)
{
    if (!end)
        return 0;
    return is_next_older(conversation, end - 1) ? older_id(conversation)
                                                : conversation_at(conversation, end - 1)->id;
}

size_t conversation_last_asked(struct conversation *conversation, size_t end)
{
    while (end--)
        if (conversation_at(conversation, end)->role == ROLE_USER)
            return end;
    return conversation->length;
}

/* False if it was no longer. */
static bool shorten(struct conversation *conversation, size_t length)
{
    /* Every turn starts here, even one that adds no message before its request. */
    conversation_follow_purges(conversation);
    if (length >= conversation->length)
        return false;
    /* The new head is read first, since it is found through the old one. */
    if (length)
        conversation_at(conversation, length - 1);
    unload(conversation, conversation->length - length);
    conversation->length = length;
    return true;
}

void conversation_rewind(struct conversation *conversation, size_t length)
{
    if (shorten(conversation, length))
        conversation_store_place(conversation);
}

void conversation_abandon(struct conversation *conversation, size_t position, int64_t head)
{
    struct dead_end dead_end = {0};
    for (size_t at = conversation->length; at-- > position;) {
        const struct message *message = conversation_at(conversation, at);
        if (message->id) {
            VEC_PUSH(dead_end.messages, message->id);
            dead_end.bytes += message_weight(message);
        }
    }
    shorten(conversation, position);
    if (head && (!conversation->length || conversation_head(conversation)->id != head))
        load_path(conversation, head);
    dead_end.empties = !conversation->length &&
                       !db_run("SELECT 1 FROM messages WHERE conversation = ? LIMIT 1 OFFSET ?",
                               DB_INT(conversation->id), DB_INT(dead_end.messages.count));
    conversation_store_without(conversation, dead_end);
    if (dead_end.empties) {
        conversation->former_id = conversation->id ? conversation->id : conversation->former_id;
        conversation->id = 0;
        xreplace(&conversation->title, NULL);
    }
}

struct branch conversation_branch(struct conversation *conversation, size_t position)
{
    const struct message *message = conversation_at(conversation, position);
    AUTO_QUERY struct query query = db_query(
        "SELECT sum(id <= ?), count(*) FROM messages WHERE conversation = ? AND parent = ?",
        DB_INT(message->id), DB_INT(conversation->id), DB_INT(message->parent_id));
    return db_row(&query) && message->id
               ? (struct branch){(size_t)db_int(&query, 0), (size_t)db_int(&query, 1)}
               : (struct branch){1, 1};
}

size_t conversation_last_fork(struct conversation *conversation, size_t position)
{
    /* Forks are few, so it looks among those of every branch, and not at each message. */
    AUTO_QUERY struct query query = db_query(
        "SELECT position + 1, id FROM messages WHERE position < ? AND id IN (SELECT parent FROM"
        " messages WHERE conversation = ? GROUP BY parent HAVING count(*) > 1) ORDER BY 1 DESC",
        DB_INT(position), DB_INT(conversation->id));
    while (db_row(&query))
        if (conversation_at(conversation, (size_t)db_int(&query, 0))->parent_id ==
            db_int(&query, 1))
            return (size_t)db_int(&query, 0);
    return 0;
}

/* Goes to the end of the latest branch under a message. */
static void descend(struct conversation *conversation, int64_t message)
{
    load_path(conversation,
              db_run("WITH RECURSIVE down(id) AS (SELECT ?1 UNION ALL SELECT (SELECT max(id) FROM"
                     " messages WHERE conversation = ?2 AND parent = down.id) FROM down"
                     " WHERE id IS NOT NULL) SELECT max(id) FROM down",
                     DB_INT(message), DB_INT(conversation->id)));
    conversation_store_place(conversation);
}

bool conversation_flip(struct conversation *conversation, size_t position, int step)
{
    const struct message *message = conversation_at(conversation, position);
    int64_t sibling = db_run("SELECT id FROM messages WHERE conversation = ?1 AND parent = ?2"
                             " AND (id - ?3) * ?4 > 0 ORDER BY id * ?4 LIMIT 1",
                             DB_INT(conversation->id), DB_INT(message->parent_id),
                             DB_INT(message->id), DB_INT(step));
    if (sibling)
        descend(conversation, sibling);
    return sibling;
}

size_t conversation_visit(struct conversation *conversation, int64_t message)
{
    size_t length =
        (size_t)db_run("SELECT position + 1 FROM messages WHERE id = ?", DB_INT(message));
    if (!length)
        return conversation->length;
    size_t position = length - 1;
    if (position >= conversation->length || conversation_at(conversation, position)->id != message)
        descend(conversation, message);
    return position;
}
