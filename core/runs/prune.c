#include "core/runs/prune.h"

#include <sqlite3.h>

#include "core/base/text.h"
#include "core/runs/follow.h"
#include "core/store/db.h"
#include "core/store/peers.h"

/* The pause is as long as a busy writer's early sleeps. */
enum { WORK_MS = 8, PAUSE_MS = 10, RUNS_AT_ONCE = 256 };

/* From a row that starts with a run's id, status and owner. */
static bool is_going(const struct query *query)
{
    return text_same(db_text(query, 1), "running") && peers_alive(db_text(query, 2));
}

struct prune prune_plan(int64_t before)
{
    struct prune prune = {.before = before};
    AUTO_QUERY struct query query =
        db_query("SELECT id, status, owner, id IN (SELECT run FROM edits) FROM runs"
                 " WHERE ifnull(ended, started) <= ? ORDER BY id",
                 DB_INT(before));
    while (db_row(&query)) {
        if (is_going(&query))
            continue;
        VEC_PUSH(prune.runs, db_int(&query, 0));
        prune.undoable += (size_t)db_int(&query, 3);
    }
    return prune;
}

/* Leaves out any that was resumed since the plan was made, or whose id a restore gave to another.
 */
static cJSON *batch_up_to(const struct prune *prune, size_t end)
{
    cJSON *ids = json_array();
    for (size_t i = prune->deleted; i < end; i++) {
        AUTO_QUERY struct query query = db_query(
            "SELECT id, status, owner FROM runs WHERE id = ? AND ifnull(ended, started) <= ?",
            DB_INT(prune->runs.at[i]), DB_INT(prune->before));
        if (db_row(&query) && !is_going(&query))
            json_push(ids, cJSON_CreateNumber((double)prune->runs.at[i]));
    }
    return ids;
}

#define BATCH " IN (SELECT value FROM json_each(?))"

/* Each deletes a little. Runs go last, so that a prune that is cut off leaves no orphan. */
static const char *const deletions[] = {
    /* All of one run's, since undoing half of them would be wrong. */
    "DELETE FROM edits WHERE run = (SELECT run FROM edits WHERE run" BATCH ") RETURNING 1",
    "DELETE FROM holds WHERE id IN (SELECT id FROM holds WHERE run" BATCH " LIMIT 64) RETURNING 1",
    "DELETE FROM events WHERE id IN (SELECT id FROM events WHERE run" BATCH " LIMIT 128)"
    " RETURNING 1",
    ("DELETE FROM runs WHERE id" BATCH),
};

static void delete_runs(struct prune *prune, int64_t until)
{
    size_t end = MIN(prune->deleted + RUNS_AT_ONCE, prune->runs.count);
    AUTO_JSON cJSON *ids = batch_up_to(prune, end);
    for (size_t i = 0; i < COUNT(deletions); i++)
        while (db_run(deletions[i], DB_JSON(ids)))
            if (loop_now() > until)
                return;
    prune->deleted = end;
}

static void note_use(struct prune *prune, int64_t blob)
{
    if (blob <= 0 || blob > INT32_MAX)
        return;
    while ((int64_t)prune->in_use.count <= blob)
        VEC_PUSH(prune->in_use, false);
    prune->in_use.at[blob] = true;
}

/* True once it has seen every request. */
static bool find_uses(struct prune *prune, int64_t until)
{
    AUTO_QUERY struct query query =
        db_query("SELECT id, iif(kind = 'request', json_extract(data, '$.system'), 0),"
                 " iif(kind = 'request', json_extract(data, '$.tools'), 0) FROM events"
                 " WHERE id > ? ORDER BY id",
                 DB_INT(prune->event));
    while (db_row(&query)) {
        prune->event = db_int(&query, 0);
        note_use(prune, db_int(&query, 1));
        note_use(prune, db_int(&query, 2));
        if (loop_now() > until)
            return false;
    }
    return true;
}

/* True when there is none left to look at. */
static bool delete_blob(struct prune *prune)
{
    int64_t id = db_run("SELECT min(id) FROM blobs WHERE id > ?", DB_INT(prune->blob));
    if (id >= (int64_t)prune->in_use.count || !prune->in_use.at[id])
        db_run("DELETE FROM blobs WHERE id = ?", DB_INT(id));
    prune->blob = MAX(prune->blob, id);
    return !id;
}

bool prune_step(struct prune *prune, struct error *err)
{
    db_begin(DB_QUICK);
    int64_t until = loop_now() + WORK_MS;
    bool finished = false;
    do {
        if (prune->deleted < prune->runs.count)
            delete_runs(prune, until);
        else
            finished = find_uses(prune, until) && delete_blob(prune);
    } while (!finished && db_well() && loop_now() <= until);
    if (!db_commit(err))
        return false;
    prune->done = prune->deleted - (prune->deleted && !finished);
    follow_note_change();
    return true;
}

bool prune_apply(struct prune *prune, struct error *err)
{
    bool ok = true;
    while (prune->done < prune->runs.count && (ok = prune_step(prune, err)))
        sqlite3_sleep(PAUSE_MS);
    follow_note_end();
    return ok;
}

void prune_free(struct prune *prune)
{
    VEC_FREE(prune->runs);
    VEC_FREE(prune->in_use);
}
