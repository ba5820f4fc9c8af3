#include "core/store/sweep.h"

#include <stdatomic.h>

#include "core/loop/worker.h"
#include "core/store/connection.h"
#include "core/store/db.h"
#include "core/store/home.h"

#define OWED "unswept"

/* Writers are kept out while a checkpoint waits for a reader, so it waits little, and often. */
enum { READER_WAIT_MS = 10, PAUSE_MS = 40, CHECKPOINT_TRIES = 100 };

struct sweep {
    char *path;
    int64_t owed;
    struct dbfault fault;
    swept_fn *done;
    void *context;
};

static atomic_int at_work;

void sweep_begin(void)
{
    db_begin(DB_DURABLE);
    /* Only some builds of SQLite start that way. */
    db_run("PRAGMA secure_delete=ON");
    db_run("INSERT OR REPLACE INTO state VALUES('" OWED "', random() | 1)");
}

bool sweep_is_owed(void)
{
    return db_state(OWED);
}

static struct dbfault empty_wal(sqlite3 *db, int tries)
{
    struct dbfault fault;
    sqlite3_busy_timeout(db, READER_WAIT_MS);
    do
        fault = dbfault_of(
            db, sqlite3_wal_checkpoint_v2(db, "main", SQLITE_CHECKPOINT_TRUNCATE, NULL, NULL));
    while (fault.kind == DBFAULT_BUSY && --tries && sqlite3_sleep(PAUSE_MS));
    sqlite3_busy_timeout(db, CONNECTION_BUSY_MS);
    return fault;
}

static struct dbfault rebuild(const char *path)
{
    AUTO_DBFILE sqlite3 *db = NULL;
    struct dbfault fault = dbfile_open(path, &db);
    if (fault.kind)
        return fault;
    sqlite3_busy_timeout(db, CONNECTION_BUSY_MS);
    if (home_is_shared())
        return dbfile_run(db, "PRAGMA journal_mode=TRUNCATE; VACUUM");
    fault = dbfile_run(db, "VACUUM");
    /* Even with no room to rebuild, the WAL can go. */
    struct dbfault emptying = empty_wal(db, CHECKPOINT_TRIES);
    return fault.kind ? fault : emptying;
}

static void work(void *context)
{
    struct sweep *sweep = context;
    sweep->fault = rebuild(sweep->path);
    at_work--;
}

static void finish(void *context)
{
    AUTO_FREE struct sweep *sweep = context;
    free(sweep->path);
    if (!sweep->fault.kind)
        db_run("DELETE FROM state WHERE key = '" OWED "' AND value = ?", DB_INT(sweep->owed));
    AUTO_FREE char *problem =
        xformat("%s%s", dbfault_is_lasting(sweep->fault) ? "it " : "", sweep->fault.reason);
    sweep->done(sweep->context, sweep->fault.kind ? problem : NULL);
}

void sweep_start(swept_fn *done, void *context)
{
    struct sweep *sweep = xmalloc(sizeof *sweep);
    *sweep = (struct sweep){home_path(DB_FILE), db_state(OWED), .done = done, .context = context};
    /* Nearly all of it goes with the WAL, and so before anyone is told that it is deleted. */
    if (db_connection() && !home_is_shared())
        empty_wal(db_connection(), 1);
    at_work++;
    worker_run(work, finish, sweep);
}

bool sweep_is_at_work(void)
{
    return at_work;
}

void sweep_wait(void)
{
    while (at_work)
        sqlite3_sleep(1);
}
