#include "core/store/sweep.h"

#include "core/store/connection.h"
#include "core/store/db.h"
#include "core/store/db_parts.h"
#include "core/store/errand.h"
#include "core/store/home.h"
#include "core/store/journal.h"

#define OWED "unswept"

/* Writers are kept out while a checkpoint waits for a reader, so it waits little, and often. */
enum { READER_WAIT_MS = 10, PAUSE_MS = 40, CHECKPOINT_TRIES = 100 };

struct sweep {
    int64_t owed;
    struct dbfault fault;
    swept_fn *done;
    void *context;
};

void sweep_errand(loop_fn *work, loop_fn *done, void *context)
{
    /* A message that was just sent may still be there as unsent text. */
    journal_flush(NULL);
    errand_run_locking(work, done, context);
}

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

bool sweep_end(bool ok, struct error *err)
{
    if (!db_end(ok, err))
        return false;
    /* Nearly all of it goes with the WAL, and so before anyone is told that it is deleted. */
    if (!home_is_shared())
        empty_wal(db_connection(), 1);
    return true;
}

static void rebuild(void *context)
{
    struct sweep *sweep = context;
    sqlite3 *db = db_connection();
    sweep->fault = db ? dbfile_run(db, "VACUUM") : db_hindrance();
    /* Even with no room to rebuild, the WAL can go. */
    if (db && !home_is_shared()) {
        struct dbfault emptying = empty_wal(db, CHECKPOINT_TRIES);
        sweep->fault = sweep->fault.kind ? sweep->fault : emptying;
    }
    if (!sweep->fault.kind)
        db_run("DELETE FROM state WHERE key = '" OWED "' AND value = ?", DB_INT(sweep->owed));
}

static void finish(void *context)
{
    AUTO_FREE struct sweep *sweep = context;
    AUTO_FREE char *problem =
        xformat("%s%s", dbfault_is_lasting(sweep->fault) ? "it " : "", sweep->fault.reason);
    sweep->done(sweep->context, sweep->fault.kind ? problem : NULL);
}

void sweep_start(swept_fn *done, void *context)
{
    struct sweep *sweep = xmalloc(sizeof *sweep);
    *sweep = (struct sweep){db_state(OWED), .done = done, .context = context};
    errand_run_locking(rebuild, finish, sweep);
}
