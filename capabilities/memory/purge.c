/*
 * A purge is three errands: one finds the copies, one erases them and the record in a single
 * transaction, and one sweeps. Only the first can be cancelled.
 */
#include <dirent.h>
#include <stdatomic.h>

#include "capabilities/memory/copies.h"
#include "capabilities/memory/memory_tools.h"
#include "capabilities/notice.h"
#include "core/base/text.h"
#include "core/loop/worker.h"
#include "core/store/backlog.h"
#include "core/store/db.h"
#include "core/store/errand.h"
#include "core/store/home.h"
#include "core/store/peers.h"
#include "core/store/sweep.h"

struct purge {
    struct call *call; /* the loop's alone; NULL once it has ended */
    atomic_bool ended;
    bool working;
    struct memo record;
    char *key, *author;
    struct purger purger;

    /* From the errands. */
    cJSON *texts, *tombstone;
    struct redactor *redactor;
    struct copies *copies;
    size_t count;
    struct error failure;
};

/* Those whose second errand has not reported back. */
static VEC(struct purge *) erasing;

/* On a worker, since a long record's redactor takes more than a frame even to free. */
static void drop_findings(void *context)
{
    struct purge *purge = context;
    if (purge->copies)
        copies_free(purge->copies);
    if (purge->redactor)
        redactor_free(purge->redactor);
    cJSON_Delete(purge->texts);
    cJSON_Delete(purge->tombstone);
    free(purge->key);
    free(purge->author);
}

static void release(void *context)
{
    struct purge *purge = context;
    purge->call = NULL;
    purge->ended = true;
    backlog_leave(purge);
    if (!purge->working)
        worker_run(drop_findings, free, purge);
}

/* False, and it is freed, if its call ended meanwhile. */
static bool take_back(struct purge *purge)
{
    purge->working = false;
    if (purge->call)
        return true;
    release(purge);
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
    if (purge->call) {
        purge->call->done = true;
        call_progress(purge->call, "clearing the store's files");
    }
    purge->working = true;
    sweep_start(swept, purge);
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

static void report(const struct purge *purge)
{
    struct call *call = purge->call;
    size_t count = purge->count;
    json_set_text(call->result, "message", NULL);
    long versions = purge->record.version;
    call_say(call, "Erased %ld version%s of \"%s\" and %zu stored cop%s, leaving hashes.", versions,
             plural((size_t)versions), purge->record.key, count, count == 1 ? "y" : "ies");
    AUTO_BUF struct buf left = {0};
    copies_put_left(purge->copies, &left);
    if (left.length)
        call_say(call, "The text is also in %s, which a purge does not edit.", left.data);
    size_t files = copies_undos_lost(purge->copies);
    if (files)
        call_say(call,
                 "Runs wrote %zu file%s with the text, which it does not edit, and undo now "
                 "passes over.",
                 files, plural(files));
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

static void erase(void *context)
{
    struct purge *purge = context;
    sweep_begin();
    bool same = memo_unchanged(&purge->record, &purge->failure);
    if (same) {
        purge->count = copies_erase(purge->copies);
        memo_bury(&purge->record, purge->tombstone, purge->author);
    }
    sweep_end(same, &purge->failure);
}

static void fail_to_erase(struct purge *purge)
{
    if (!purge->call)
        notice("record \"%s\" was not purged after all: %s", purge->key, purge->failure.text);
    if (!take_back(purge))
        return;
    purge->call->done = false;
    call_finish(purge->call, purge->failure.text);
}

static void erased(void *context)
{
    struct purge *purge = context;
    VEC_DROP(erasing, purge);
    if (*purge->failure.text) {
        fail_to_erase(purge);
        return;
    }
    const struct caller *caller = purge->call ? purge->call->caller : NULL;
    if (caller && caller->conversation) {
        conversation_follow_purges(caller->conversation);
        /* What an agent has under way there is only this call's answer. */
        caller->conversation->withholding &= !caller_is_agent(caller);
    }
    peers_poke();
    peers_poke_self();
    if (caller)
        report(purge);
    sweep(purge);
}

void purges_finish(void)
{
    if (erasing.count)
        errand_wait();
    while (erasing.count)
        erased(erasing.at[0]);
}

static void find(void *context)
{
    struct purge *purge = context;
    purge->texts = memo_texts(&purge->record);
    purge->redactor = redactor_new(purge->texts);
    purge->tombstone = memo_tombstone(purge->key, purge->texts);
    purge->copies = copies_new(&purge->record, purge->redactor, purge->purger);
    while (!purge->ended && copies_find(purge->copies))
        continue;
    if (!db_well())
        error_set(&purge->failure, "%s", db_trouble());
}

static void found(void *context)
{
    struct purge *purge = context;
    /* What is still to be written may hold a copy. */
    if (!take_back(purge) || backlog_wait(found, purge))
        return;
    struct call *call = purge->call;
    if (*purge->failure.text || !memo_unchanged(&purge->record, &purge->failure)) {
        call_finish(call, purge->failure.text);
        return;
    }
    call->done = purge->working = true;
    json_set(call->result, "tombstone", json_copy(purge->tombstone));
    call_say(call, "Too late to cancel: it and its copies are being erased, leaving hashes.");
    call_progress(call, "erasing");
    VEC_PUSH(erasing, purge);
    sweep_errand(erase, erased, purge);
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
    *purge = (struct purge){
        .call = call,
        .record = record,
        .key = xstrdup(record.key),
        .author = xstrdup(caller_name(call->caller)),
        .purger = {call->run, memo_conversation(call)},
    };
    purge->record.key = purge->key;
    if (call->caller->app)
        memcpy(purge->purger.app, call->caller->app->id, ID_SIZE);
    call_defer(call, release, purge);
    if (record.id) {
        purge->working = true;
        errand_run(find, found, purge);
    } else {
        call_say(call, "Record \"%s\" was already erased, so this only cleared the store's files.",
                 record.key);
        sweep(purge);
    }
    return true;
}
