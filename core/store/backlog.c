#include "core/store/backlog.h"

#include <stdatomic.h>

#include "core/store/db.h"
#include "core/store/db_parts.h"
#include "core/store/errand.h"
#include "core/store/peers.h"

/* Nothing tells of another process's lock being given up, so it is tried this often. */
enum { RETRY_MS = 4, SLICE_MS = 4, HEAVY_BYTES = 256 << 10 };

struct posting {
    loop_fn *write, *done;
    void *context;
    bool heavy, on_errand;
    atomic_bool written;
    char *trouble; /* from its errand */
};

struct waiter {
    loop_fn *again;
    void *context;
};

static VEC(struct posting *) postings;
static VEC(struct waiter) waiters;
static struct timer timer;
static const void *served; /* the context of the waiter whose turn it is */
static bool writing;

static void serve(void *unused);

static void serve_soon(void)
{
    if (!timer.armed)
        timer_start(&timer, 0, serve, NULL);
}

static bool must_wait(void)
{
    return postings.count || errand_is_locking() || db_is_locked();
}

static bool may_put_off(void)
{
    return peers_listening() && !writing && !db_in_transaction();
}

static void conclude(struct posting *posting)
{
    if (posting->done)
        posting->done(posting->context);
    free(posting);
}

static void write_first(void)
{
    struct posting *posting = postings.at[0];
    VEC_REMOVE(postings, 0);
    writing = true;
    posting->write(posting->context);
    writing = false;
    conclude(posting);
}

static void write_on_errand(void *context)
{
    struct posting *posting = context;
    posting->write(posting->context);
    /* The errand would tell of it from the loop, which may never run again. */
    xreplace(&posting->trouble, db_trouble());
    posting->written = true;
}

static void remove_written(void)
{
    AUTO_FREE char *trouble = postings.at[0]->trouble;
    VEC_REMOVE(postings, 0);
    if (trouble)
        db_note_trouble(trouble);
}

static void errand_ended(void *posting)
{
    if (postings.count && postings.at[0] == posting)
        remove_written();
    conclude(posting);
    serve_soon();
}

static void serve_waiter(void)
{
    struct waiter waiter = waiters.at[0];
    VEC_REMOVE(waiters, 0);
    served = waiter.context;
    waiter.again(waiter.context);
    served = NULL;
}

static void serve(void *unused)
{
    int64_t until = loop_now() + SLICE_MS;
    while (postings.count ? !postings.at[0]->on_errand : waiters.count > 0) {
        bool tired = loop_now() > until;
        if (tired || errand_is_locking() || db_is_locked()) {
            timer_start(&timer, tired ? 0 : RETRY_MS, serve, NULL);
            return;
        }
        if (!postings.count) {
            serve_waiter();
        } else if (!postings.at[0]->heavy || db_hindrance().kind) {
            /* Only the loop can open the store anew, and so get past a hindrance. */
            write_first();
        } else {
            postings.at[0]->on_errand = true;
            errand_run_locking(write_on_errand, errand_ended, postings.at[0]);
        }
    }
}

bool backlog_wait(loop_fn *again, void *context)
{
    bool is_next = !waiters.count || (served && served == context);
    if (!may_put_off() || (is_next && !must_wait()))
        return false;
    VEC_EACH (waiter, waiters)
        if (waiter->again == again && waiter->context == context)
            return true;
    VEC_PUSH(waiters, (struct waiter){again, context});
    if (is_next) {
        memmove(waiters.at + 1, waiters.at, (waiters.count - 1) * VEC_SIZE(waiters));
        waiters.at[0] = (struct waiter){again, context};
    }
    serve_soon();
    return true;
}

void backlog_leave(void *context)
{
    for (size_t i = waiters.count; i--;)
        if (waiters.at[i].context == context)
            VEC_REMOVE(waiters, i);
}

bool backlog_is_heavy(size_t bytes)
{
    return bytes > HEAVY_BYTES && may_put_off();
}

void backlog_post(loop_fn *write, loop_fn *done, void *context, size_t bytes)
{
    struct posting *posting = xmalloc(sizeof *posting);
    *posting = (struct posting){write, done, context, backlog_is_heavy(bytes)};
    if (posting->heavy || (may_put_off() && must_wait())) {
        VEC_PUSH(postings, posting);
        serve_soon();
    } else {
        write(context);
        conclude(posting);
    }
}

void backlog_flush(void)
{
    while (postings.count && !writing) {
        if (!postings.at[0]->on_errand)
            write_first();
        else if (postings.at[0]->written)
            remove_written();
        else
            sqlite3_sleep(1);
    }
}
