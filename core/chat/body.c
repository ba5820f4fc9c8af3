#include "core/chat/body.h"

#include "core/base/text.h"
#include "core/chat/conversation_write.h"
#include "core/store/backlog.h"
#include "core/store/db.h"

struct body body_of(const struct message *message)
{
    AUTO_JSON cJSON *json = message_to_json(message);
    AUTO_FREE char *text = message_has(message, PART_TEXT) ? message_text(message) : NULL;
    return (struct body){json_print(json), text ? text_folded(text) : NULL};
}

void body_free(struct body *body)
{
    free(body->json);
    free(body->words);
}

void body_store_words(const struct body *body, int64_t message)
{
    if (body->words && message)
        db_run("INSERT OR REPLACE INTO words VALUES(?, ?)", DB_INT(message), DB_TEXT(body->words));
}

void body_store(const struct body *body, int64_t message)
{
    db_run("UPDATE messages SET body = ? WHERE id = ?", DB_TEXT(body->json), DB_INT(message));
    db_run("DELETE FROM chunks WHERE message = ?", DB_INT(message));
    body_store_words(body, message);
}

struct bulk {
    struct message *copy;
    int64_t message, conversation, purges;
    size_t parts;
    bool stored;
    int owners; /* the conversation, and the backlog */
};

static void store(void *context)
{
    struct bulk *bulk = context;
    AUTO_BODY struct body body = body_of(bulk->copy);
    message_free(bulk->copy);
    db_begin(DB_QUICK);
    /* By its time, a purge that is under way knows to read the conversation again. */
    bool current =
        db_run("UPDATE conversations SET time = ? WHERE id = ? AND purges = ? RETURNING 1",
               DB_INT(loop_wall()), DB_INT(bulk->conversation), DB_INT(bulk->purges));
    if (current)
        body_store(&body, bulk->message);
    bulk->stored = conversation_commit() && current;
}

static void tried(void *bulk)
{
    bulk_release(bulk);
}

struct bulk *bulk_post(const struct conversation *conversation, struct message *message)
{
    struct bulk *bulk = xmalloc(sizeof *bulk);
    *bulk = (struct bulk){message_share(message), message->id,          conversation->id,
                          conversation->purges,   message->parts.count, .owners = 2};
    backlog_post(store, tried, bulk, message_weight(message));
    return bulk;
}

bool bulk_is_of(const struct bulk *bulk, const struct message *message)
{
    return bulk && bulk->message == message->id && bulk->parts == message->parts.count;
}

bool bulk_is_stored(const struct bulk *bulk)
{
    return bulk->stored;
}

void bulk_release(struct bulk *bulk)
{
    if (bulk && !--bulk->owners)
        free(bulk);
}
