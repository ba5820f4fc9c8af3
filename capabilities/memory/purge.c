/*
 * A purge: finds the copies, erases them and the record, then sweeps. A small one is one
 * transaction. A large one takes several, and the latest version goes last, so that whatever a kill
 * leaves can be purged again.
 */
#include <dirent.h>

#include "capabilities/memory/copies.h"
#include "capabilities/memory/memory_tools.h"
#include "capabilities/notice.h"
#include "core/base/text.h"
#include "core/loop/worker.h"
#include "core/store/db.h"
#include "core/store/home.h"
#include "core/store/peers.h"
#include "core/store/sweep.h"

struct purge {
    struct call *call; /* NULL once it has ended */
    struct memo record;
    char *key; /* the record's, which a worker may read after the call has gone */
    cJSON *texts, *tombstone;
    const cJSON *oldest; /* of the texts that are still stored */
    struct error failure;
    struct redactor *redactor;
    struct copies *copies;
    bool erasing; /* some of it has gone, and not all */
    bool working; /* on a worker, which a cancel cannot stop */
};

static void free_texts(void *context)
{
    struct purge *purge = context;
    if (purge->redactor)
        redactor_free(purge->redactor);
    cJSON_Delete(purge->texts);
}

/* A long record's redactor takes longer than a frame even to free. */
static void purge_free(struct purge *purge)
{
    if (purge->copies)
        copies_free(purge->copies);
    cJSON_Delete(purge->tombstone);
    free(purge->key);
    worker_run(free_texts, free, purge);
}

enum progress { UNDER_WAY, ERASED, STOPPED };
static enum progress erase_slice(struct purge *purge);
static void sweep(struct purge *purge);

static void release(void *context)
{
    struct purge *purge = context;
    /* Cancelled too late: its answer has said that it is done, so it must be. */
    if (purge->erasing) {
        while (erase_slice(purge) == UNDER_WAY) {
        }
        if (*purge->failure.text)
            notice("the purge of \"%s\" is not finished: %s", purge->key, purge->failure.text);
        sweep(purge);
    }
    purge->call = NULL;
    if (!purge->working)
        purge_free(purge);
}

/* False, and it is freed, if its call ended meanwhile. */
static bool take_back(struct purge *purge)
{
    purge->working = false;
    if (purge->call)
        return true;
    purge_free(purge);
    return false;
}

#define TRACES                                                                                     \
    "Traces may remain in the store's files, which could not be rebuilt: %s. Call purge-memory "   \
    "again to finish."

static void swept(void *context, const char *problem)
{
    struct purge *purge = context;
    if (!take_back(purge)) {
        if (problem)
            notice(TRACES, problem);
        return;
    }
    if (problem)
        call_say(purge->call, TRACES, problem);
    call_finish(purge->call, NULL);
}

static void sweep(struct purge *purge)
{
    purge->working = true;
    sweep_start(swept, purge);
}

static void sweep_and_answer(struct purge *purge)
{
    purge->call->done = true;
    call_progress(purge->call, "clearing the store's files");
    sweep(purge);
}

static void put_kept_stores(struct buf *out)
{
    AUTO_FREE char *home = home_path("");
    DIR *folder = opendir(home);
    for (const struct dirent *entry; folder && (entry = readdir(folder));)
        if (text_starts(entry->d_name, "before-restore-"))
            buf_format(out, " %s%s,", home, entry->d_name);
    if (folder)
        closedir(folder);
}

static void report(const struct purge *purge, size_t count)
{
    struct call *call = purge->call;
    long versions = purge->record.version;
    call_say(call, "Erased %ld version%s of \"%s\" and %zu stored cop%s, leaving hashes.", versions,
             plural((size_t)versions), purge->record.key, count, count == 1 ? "y" : "ies");
    AUTO_BUF struct buf left = {0};
    copies_put_left(purge->copies, &left);
    if (left.length)
        call_say(call, "The text is also in %s, which a purge does not edit.", left.data);
    if (copies_may_be_missed(purge->copies))
        call_say(call, "So short a text was erased only from conversations that used the record.");
    AUTO_BUF struct buf kept = {0};
    if (!call->caller->app)
        put_kept_stores(&kept);
    call_say(call,
             "A purge cannot reach:%s backups, exports, what a provider or a tool was sent, the "
             "terminal's scrollback, the shell's history, or a paraphrase.",
             buf_text(&kept));
}

static enum progress erase_slice(struct purge *purge)
{
    struct call *call = purge->call;
    sweep_begin();
    bool same = memo_unchanged(&purge->record, &purge->failure);
    bool last = same && !copies_erase_some(purge->copies) &&
                !memo_wear_down(&purge->record, &purge->oldest);
    size_t count = last ? copies_erase_rest(purge->copies) : 0;
    if (last)
        memo_bury(&purge->record, purge->tombstone, caller_name(call->caller));
    if (!db_end(same, &purge->failure)) {
        purge->erasing = call->done = false;
        return STOPPED;
    }
    purge->erasing = !last;
    call->acted = call->done = true;
    json_set(call->result, "tombstone", json_copy(purge->tombstone));
    json_set_text(call->result, "message",
                  last ? NULL : "Erased it and its copies, leaving hashes.");
    if (!last)
        return UNDER_WAY;
    if (call->caller->conversation)
        conversation_follow_purges(call->caller->conversation, caller_is_agent(call->caller));
    peers_poke();
    peers_poke_self();
    report(purge, count);
    return ERASED;
}

static void erase_on(void *context)
{
    struct purge *purge = context;
    enum progress progress = erase_slice(purge);
    if (progress == UNDER_WAY)
        timer_start(&purge->call->timer, 0, erase_on, purge);
    else if (progress == ERASED)
        sweep_and_answer(purge);
    else
        call_finish(purge->call, purge->failure.text);
}

static void find_on(void *context)
{
    struct purge *purge = context;
    if (copies_find(purge->copies))
        timer_start(&purge->call->timer, 0, find_on, purge);
    else
        erase_on(purge);
}

/* This hashes every passage of every version, which for a long record takes many frames. */
static void study(void *context)
{
    struct purge *purge = context;
    purge->redactor = redactor_new(purge->texts);
    purge->tombstone = memo_tombstone(purge->key, purge->texts);
    purge->oldest = json_first(purge->texts);
}

static void studied(void *context)
{
    struct purge *purge = context;
    if (!take_back(purge))
        return;
    purge->copies = copies_new(&purge->record, purge->redactor, purge->call);
    find_on(purge);
}

static void read_on(void *context)
{
    struct purge *purge = context;
    if (memo_read_texts(&purge->record, purge->texts)) {
        timer_start(&purge->call->timer, 0, read_on, purge);
        return;
    }
    purge->working = true;
    worker_run(study, studied, purge);
}

bool purge_run(struct call *call, struct error *err)
{
    struct memo record;
    if (!memo_as_held(call, &record, err))
        return false;
    /* Another process may have sealed it since it was weighed. */
    if (record.sealed && call->consequence != GRAVE)
        return fail(err, "record \"%s\" was sealed meanwhile", record.key);
    struct purge *purge = xmalloc(sizeof *purge);
    *purge = (struct purge){call, record, xstrdup(record.key), json_array()};
    call_defer(call, release, purge);
    if (record.id) {
        read_on(purge);
    } else {
        call_say(call, "Record \"%s\" was already erased, so this only cleared the store's files.",
                 record.key);
        sweep_and_answer(purge);
    }
    return true;
}
