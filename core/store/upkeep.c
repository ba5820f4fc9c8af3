#include "core/store/upkeep.h"

#include "core/store/db_parts.h"
#include "core/store/errand.h"
#include "core/store/peers.h"

/* A WAL starts again only once all of it is folded in, so a worker may never catch a busy writer.
 */
enum { MOST_ROUNDS = 4 };

static int round_pages, folded_pages;
static bool folding, checking;

static void fold(void *context)
{
    if (db_connection())
        sqlite3_wal_checkpoint(db_connection(), "main");
}

static void clear(void *flag)
{
    *(bool *)flag = false;
}

static int committed(void *context, sqlite3 *db, const char *name, int pages)
{
    if (pages < folded_pages)
        folded_pages = 0;
    if (pages >= round_pages * (peers_listening() ? MOST_ROUNDS : 1)) {
        fold(NULL);
    } else if (pages >= folded_pages + round_pages && !folding) {
        folding = true;
        folded_pages = pages;
        errand_run(fold, clear, &folding);
    }
    return SQLITE_OK;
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
