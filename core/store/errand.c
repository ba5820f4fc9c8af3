#include "core/store/errand.h"

#include <stdatomic.h>

#include "core/loop/worker.h"
#include "core/store/db.h"
#include "core/store/db_parts.h"

struct store_errand {
    loop_fn *work, *done;
    void *context;
    bool locks;
    struct dbfault hindrance;
    int64_t opening;
    char *trouble;
};

static atomic_int at_work, locking;

static void perform(void *context)
{
    struct store_errand *errand = context;
    db_join(errand->hindrance);
    errand->work(errand->context);
    xreplace(&errand->trouble, db_trouble());
    errand->hindrance = db_part();
    locking -= errand->locks;
    at_work--;
}

static void finish(void *context)
{
    AUTO_FREE struct store_errand *errand = context;
    /* Damage to the old store must not lock the one that was restored over it. */
    if (errand->opening == db_openings())
        db_heed(errand->hindrance);
    if (errand->trouble)
        db_note_trouble(errand->trouble);
    free(errand->trouble);
    if (errand->done)
        errand->done(errand->context);
}

static void start(loop_fn *work, loop_fn *done, void *context, bool locks)
{
    struct store_errand *errand = xmalloc(sizeof *errand);
    *errand = (struct store_errand){work, done, context, locks, db_hindrance(), db_openings()};
    at_work++;
    locking += locks;
    worker_run(perform, finish, errand);
}

void errand_run(loop_fn *work, loop_fn *done, void *context)
{
    start(work, done, context, false);
}

void errand_run_locking(loop_fn *work, loop_fn *done, void *context)
{
    start(work, done, context, true);
}

bool errand_is_locking(void)
{
    return locking;
}

void errand_wait(void)
{
    while (at_work)
        sqlite3_sleep(1);
}
