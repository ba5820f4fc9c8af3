/* Runs end in any order, so those that were seen running are remembered, and read again. */
#include "capabilities/automation/triggers/trigger.h"
#include "core/runs/follow.h"
#include "core/runs/runs.h"
#include "core/store/db.h"

/* How many runs ago one that is still going may have begun, when the first listener arms. */
enum { LOOK_BACK = 10000 };

static VEC(struct armed *) listeners;
static VEC(int64_t) going;
/* Those whose process died, by id, with that process. They go on if another takes them up. */
static cJSON *interrupted;
static int64_t newest;

static void tell(const struct run_row *row)
{
    AUTO_JSON cJSON *data = run_row_json(row);
    AUTO_FREE char *key = xformat("run %lld %s", (long long)row->id, run_status_names[row->status]);
    VEC_EACH (armed, listeners) {
        /* Its own firing is no news, and would make a loop of every one. */
        if (trigger_props_fit((*armed)->props, data) &&
            !db_run("SELECT 1 FROM firings WHERE automation = ? AND run = ?",
                    DB_TEXT((*armed)->automation->id), DB_INT(row->id)))
            armed_fire(*armed, (struct event){.key = key, .data = data, .cause = row->id});
    }
}

static void remember_interrupted(int64_t id)
{
    AUTO_QUERY struct query query = db_query("SELECT id, owner FROM runs WHERE id = ?", DB_INT(id));
    if (db_row(&query))
        json_set_text(interrupted, db_text(&query, 0), db_text(&query, 1));
}

static void find_resumed(void)
{
    AUTO_QUERY struct query query = db_query("SELECT r.id FROM json_each(?) j CROSS JOIN runs r"
                                             " ON r.id = j.key + 0 WHERE owner != j.value",
                                             DB_JSON(interrupted));
    while (db_row(&query)) {
        VEC_PUSH(going, db_int(&query, 0));
        json_set(interrupted, db_text(&query, 0), NULL);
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
        if (row.status == RUN_INTERRUPTED)
            remember_interrupted(*id);
    }
    going.count = kept;
}

static void look(void *context)
{
    find_resumed();
    /* A restore takes the numbers back. */
    int64_t last = db_run("SELECT max(id) FROM runs");
    newest = db_well() ? MIN(newest, last) : newest;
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
    interrupted = json_object();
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
    VEC_DROP(listeners, armed);
    if (listeners.count)
        return;
    follow_stop(&follower);
    VEC_FREE(listeners);
    VEC_FREE(going);
    cJSON_Delete(interrupted);
}

const struct trigger run_trigger = {"run", .arm = arm, .disarm = disarm};
