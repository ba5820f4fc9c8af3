#include "core/store/upkeep.h"

#include "core/store/connection.h"
#include "core/store/db_parts.h"
#include "core/store/errand.h"
#include "core/store/peers.h"

/*
 * A WAL starts again only once all of it is folded in, so a worker may never catch a busy writer.
 * After this many rounds the loop's writes are put off until it has.
 */
enum { MOST_ROUNDS = 4 };
/* Whoever starts a WAL again also cuts its file, which for a longer one takes some of a frame. */
enum { LONG_PAGES = 1024 };

static int round_pages, folded_pages;
static bool folding, checking;

static void fold(void *context)
{
    if (db_connection())
        sqlite3_wal_checkpoint(db_connection(), "main");
}

static void fold_and_cut(void *context)
{
    sqlite3 *db = db_connection();
    if (!db)
        return;
    /* Most of it first, since cutting keeps writers out. */
    fold(NULL);
    sqlite3_busy_timeout(db, 0);
    sqlite3_wal_checkpoint_v2(db, "main", SQLITE_CHECKPOINT_TRUNCATE, NULL, NULL);
    sqlite3_busy_timeout(db, CONNECTION_BUSY_MS);
}

static void clear(void *flag)
{
    *(bool *)flag = false;
}

static int committed(void *context, sqlite3 *db, const char *name, int pages)
{
    if (pages < folded_pages)
        folded_pages = 0;
    if (pages >= round_pages && !peers_listening()) {
        fold(NULL);
    } else if (pages >= folded_pages + round_pages && !folding) {
        folding = true;
        folded_pages = pages;
        if (pages >= round_pages * MOST_ROUNDS)
            errand_run_locking(fold_and_cut, clear, &folding);
        else
            errand_run(fold, clear, &folding);
    }
    return SQLITE_OK;
}

static _Thread_local int errand_pages;

static int errand_committed(void *context, sqlite3 *db, const char *name, int pages)
{
    if (pages >= errand_pages)
        (pages >= LONG_PAGES ? fold_and_cut : fold)(NULL);
    return SQLITE_OK;
}

void upkeep_fold_after(sqlite3 *db, int pages)
{
    errand_pages = pages;
    sqlite3_wal_hook(db, errand_committed, NULL);
}

void upkeep_fold_every(sqlite3 *db, int pages)
{
    round_pages = pages;
    sqlite3_wal_hook(db, committed, NULL);
}

static void check(void *context)
{
    db_check_once();
}

void upkeep_check_ahead(void)
{
    if (checking || !db_check_is_slow())
        return;
    checking = true;
    errand_run(check, clear, &checking);
}
