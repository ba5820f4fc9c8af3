/* Runs end in any order, so those that were seen running are remembered, and read again. */
#include "capabilities/automation/triggers/trigger.h"
#include "core/runs/follow.h"
#include "core/runs/runs.h"
#include "core/store/db.h"

/* How many runs ago one that is still going may have begun, when the first listener arms. */
enum { LOOK_BACK = 10000 };

static VEC(struct armed *) listeners;
static VEC(int64_t) going;
static int64_t newest;

static void tell(const struct run_row *row)
{
    AUTO_JSON cJSON *data = run_row_json(row);
    AUTO_FREE char *key = xformat("run %lld", (long long)row->id);
    VEC_EACH (armed, listeners) {
        /* Its own firing is no news, and would make a loop of every one. */
        if (trigger_props_fit((*armed)->props, data) &&
            !db_run("SELECT 1 FROM firings WHERE automation = ? AND run = ?",
                    DB_TEXT((*armed)->automation->id), DB_INT(row->id)))
            armed_fire(*armed, (struct event){.key = key, .data = data, .cause = row->id});
    }
}

/* Forgets those that have ended. */
static void sift(bool telling)
{
    size_t kept = 0;
    VEC_EACH (id, going) {
        AUTO_RUN_ROW struct run_row row = {0};
        if (!runs_get(*id, &row, NULL))
            continue;
        if (row.status == RUN_RUNNING)
            going.at[kept++] = *id;
        else if (telling)
            tell(&row);
    }
    going.count = kept;
}

static void look(void *context)
{
    AUTO_QUERY struct query query =
        db_query("SELECT id FROM runs WHERE id > ? ORDER BY id", DB_INT(newest));
    while (db_row(&query))
        VEC_PUSH(going, newest = db_int(&query, 0));
    sift(true);
}

static struct follower follower = {look};

static void start_following(void)
{
    follow_start(&follower);
    newest = db_run("SELECT max(id) FROM runs");
    AUTO_QUERY struct query query =
        db_query("SELECT id FROM runs WHERE id BETWEEN ? AND ? AND status = 'running'",
                 DB_INT(newest - LOOK_BACK), DB_INT(newest));
    while (db_row(&query))
        VEC_PUSH(going, db_int(&query, 0));
    sift(false);
}

static void arm(struct armed *armed)
{
    if (!listeners.count)
        start_following();
    VEC_PUSH(listeners, armed);
}

static void disarm(struct armed *armed)
{
    for (size_t i = 0; i < listeners.count; i++)
        if (listeners.at[i] == armed)
            VEC_REMOVE(listeners, i);
    if (listeners.count)
        return;
    follow_stop(&follower);
    VEC_FREE(listeners);
    VEC_FREE(going);
}

const struct trigger run_trigger = {"run", .arm = arm, .disarm = disarm};
