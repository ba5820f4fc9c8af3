/* The lever `world.rehome`. */
#include <sqlite3.h>

#include "capabilities/watches/levers.h"
#include "core/base/file.h"
#include "core/loop/child.h"
#include "core/store/db.h"
#include "core/store/move.h"

enum { COMPLAINT_BYTES = 4096 };

struct removal {
    struct call *call; /* NULL once it has ended, which the move outlasts */
    struct child *copying;
    bool moving;
};

bool rehome_weigh(struct call *call, struct error *err)
{
    const char *to = json_text(call->arguments, "to");
    if (!move_check(to, err))
        return false;
    buf_format(&call->hold.summary, "move the store to %s", to);
    buf_put(&call->hold.detail, "Nothing can then write to the old store.");
    /* The copy has every conversation, and the authenticator's secret. */
    call->hold.guards |= caller_is_agent(call->caller) ? GUARD_IN_PERSON : 0;
    return true;
}

/* The gate cannot record this call's end in the old store, so the new one is given it. */
static char *ending_sql(const struct call *call)
{
    AUTO_FREE char *answer = json_print(call->result);
    AUTO_JSON cJSON *event = json_object();
    json_set_text(event, "tool", call->tool->name);
    json_set_text(event, "answer", answer);
    AUTO_FREE char *data = json_print(event);
    long long run = call->run, now = loop_wall();
    return sqlite3_mprintf("INSERT INTO events VALUES(NULL, %lld, %lld, 'result', %Q);"
                           "UPDATE runs SET status = 'done', ended = %lld WHERE id = %lld",
                           run, now, data, now, run);
}

static void moved(void *context, const char *problem)
{
    struct removal *removal = context;
    removal->moving = false;
    if (!removal->call) {
        free(removal);
        return;
    }
    removal->call->done = !problem;
    call_finish(removal->call, problem);
}

static void move(void *context)
{
    struct call *call = context;
    struct removal *removal = call->state;
    const char *to = json_text(call->arguments, "to");
    call_say(call, "The store is now in %s. Set LEVI_HOME to that, and start levi again.", to);
    levers_journal(call);
    char *sql = ending_sql(call);
    removal->moving = sql;
    if (sql)
        move_store(to, sql, moved, removal);
    else
        call_finish(call, "out of memory");
    sqlite3_free(sql);
}

static void copied(void *context, const struct child_result *result, const struct error *failure)
{
    struct removal *removal = context;
    removal->copying = NULL;
    if (!failure) {
        move(removal->call);
        return;
    }
    AUTO_FREE char *refusal = xformat("the store stays where it is, since its files could not all "
                                      "be copied: %s %s",
                                      failure->text, buf_text(&result->err));
    call_finish(removal->call, refusal);
}

static void release(void *context)
{
    struct removal *removal = context;
    child_cancel(removal->copying);
    if (removal->call->done)
        db_trouble();
    removal->call = NULL;
    if (!removal->moving)
        free(removal);
}

bool rehome_run(struct call *call, struct error *err)
{
    const char *to = json_text(call->arguments, "to");
    if (!file_make_folder(to, err))
        return false;
    call->acted = true;
    struct removal *removal = xmalloc(sizeof *removal);
    *removal = (struct removal){call};
    call_defer(call, release, removal);
    AUTO_JSON cJSON *paths = move_belongings();
    if (!json_first(paths)) {
        timer_start(&call->timer, 0, move, call);
        return true;
    }
    VEC(const char *) words = {0};
    VEC_PUSH(words, "cp");
    VEC_PUSH(words, "-RPp");
    VEC_PUSH(words, "--");
    JSON_EACH (path, paths)
        VEC_PUSH(words, path->valuestring);
    VEC_PUSH(words, to);
    VEC_PUSH(words, NULL);
    struct child_request request = {(char *const *)words.at, (char *const[]){NULL},
                                    .output_limit = COMPLAINT_BYTES};
    removal->copying = child_start(&request, copied, removal);
    VEC_FREE(words);
    return true;
}
