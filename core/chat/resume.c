#include "core/chat/resume.h"

#include "core/base/text.h"
#include "core/chat/route.h"
#include "core/chat/run.h"
#include "core/store/db.h"
#include "core/store/peers.h"

#define CUT_OFF                                                                                    \
    FAILED "levi stopped before this call's result was kept, so it may or may not have acted; "    \
           "check before you repeat it"

/* The id of its conversation, if the run itself is fit to go on; or 0. */
static int64_t conversation_of(int64_t run, struct error *err)
{
    AUTO_QUERY struct query query =
        db_query("SELECT status, owner, iif(provider IS NULL, 0, conversation), (SELECT max(id)"
                 " FROM runs WHERE id > r.id AND conversation = r.conversation"
                 " AND provider IS NOT NULL) FROM runs r WHERE id = ?",
                 DB_INT(run));
    if (!db_row(&query))
        return fail(err, "there is no such run");
    bool running = text_same(db_text(&query, 0), "running");
    if (running && peers_alive(db_text(&query, 1)))
        return fail(err, "it is still running");
    if (!running && !text_same(db_text(&query, 0), "interrupted"))
        return fail(err, "it was not interrupted: its status is %s", db_text(&query, 0));
    if (!db_int(&query, 2))
        return fail(err, "it has no stored conversation; start it again");
    if (db_int(&query, 3))
        return fail(err, "its conversation has gone on since, in run %lld",
                    (long long)db_int(&query, 3));
    return db_int(&query, 2);
}

static bool check_conversation(struct conversation *conversation, struct error *err)
{
    const struct message *head = conversation_head(conversation);
    if (conversation->kind == CONVERSATION_EXCERPT)
        return fail(err, "only its client has the conversation, and must ask again");
    if (!head || conversation->kind == CONVERSATION_TRY)
        return fail(err, "it tried a draft, or its messages are gone; start it again");
    if (head->role == ROLE_ASSISTANT && head->status == MESSAGE_COMPLETE &&
        !message_has(head, PART_CALL))
        return fail(err, "it had already given its last reply");
    return doc_exists(conversation->persona) || fail(err, "its persona no longer exists");
}

static struct conversation *open_interrupted(int64_t run, struct error *err)
{
    int64_t id = conversation_of(run, err);
    struct conversation *conversation = id ? conversation_open(id, err) : NULL;
    if (conversation && check_conversation(conversation, err))
        return conversation;
    conversation_free(conversation);
    error_prefix(err, "run %lld cannot be resumed", (long long)run);
    return NULL;
}

bool resume_possible(int64_t run)
{
    struct conversation *conversation = open_interrupted(run, NULL);
    bool possible = conversation;
    conversation_free(conversation);
    return possible;
}

static void close_calls(struct conversation *conversation)
{
    struct message *head = conversation_head(conversation);
    if (head->role == ROLE_ASSISTANT && head->status == MESSAGE_COMPLETE)
        conversation_add(conversation, head = message_new(ROLE_TOOL));
    if (head->role != ROLE_TOOL)
        return;
    size_t calls = 0;
    VEC_EACH (call, conversation_at(conversation, conversation->length - 2)->parts)
        if (call->kind == PART_CALL && ++calls > head->parts.count)
            message_answer(head, call, CUT_OFF, true);
    conversation_store_head(conversation);
}

static char *model_used(int64_t run, struct doc *persona)
{
    AUTO_ROUTE struct route route = route_of_persona(persona, VIEW_SAVED);
    AUTO_QUERY struct query query =
        db_query("SELECT model FROM runs WHERE id = ? AND provider = ? AND model IS NOT NULL",
                 DB_INT(run), DB_TEXT(route.endpoint ? route.endpoint->name : NULL));
    return db_row(&query) ? xstrdup(db_text(&query, 0)) : NULL;
}

bool resume_claim(int64_t run, struct turn_setup *setup, char **model, struct error *err)
{
    const char *self = peers_self();
    /* The check and the claim are one transaction, so a second claimant finds it running. */
    db_begin(DB_QUICK);
    struct conversation *conversation = open_interrupted(run, err);
    if (conversation) {
        db_run("UPDATE runs SET owner = ?, status = 'running', ended = NULL WHERE id = ?",
               DB_TEXT(self), DB_INT(run));
        db_run("UPDATE holds SET answer = 'withdrawn' WHERE run = ? AND answer IS NULL",
               DB_INT(run));
        run_event(run, "resume", json_object());
        close_calls(conversation);
    }
    if (!db_end(conversation, err) || !conversation) {
        conversation_free(conversation);
        return false;
    }
    setup->conversation = conversation;
    setup->replaces = conversation_head(conversation)->role == ROLE_ASSISTANT;
    setup->run = run;
    *model = model_used(run, conversation->persona);
    return true;
}

bool resume_reclaim(int64_t run)
{
    return db_run("UPDATE runs SET status = 'running', ended = NULL WHERE id = ? AND owner = ?"
                  " AND status = 'interrupted' RETURNING 1",
                  DB_INT(run), DB_TEXT(peers_self()));
}
