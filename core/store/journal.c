#include "core/store/journal.h"

#include "core/base/index.h"
#include "core/base/json_memory.h"
#include "core/base/text.h"
#include "core/store/backlog.h"
#include "core/store/db.h"
#include "core/store/peers.h"
#include "core/store/upkeep.h"

/* With the write itself, this keeps the promise of losing at most 250 ms. */
enum { DELAY_MS = 200 };
enum { RETRY_MS = 2000 };

struct entry {
    char *key;
    journal_fn *produce;
    void *context;
    unsigned long touches, written; /* it waits while these differ */
};

struct change {
    const char *key;
    cJSON *data; /* NULL to remove it */
    unsigned long touches;
};

/* One transaction, which may be on an errand. */
struct batch {
    VEC(struct change) changes;
    const char *owner;
    size_t bytes;
    int64_t purge; /* the latest that had been followed */
    bool quiet, ok;
    struct error err;
};

static const char *self;
static VEC(struct entry) entries; /* all that were ever touched */
static struct index by_key;
static struct timer timer, retry;
static int64_t followed_purge;

void journal_own(const char *owner)
{
    self = owner;
}

/* A row that names a process must not be seen before its lock is. */
static const char *proven_self(void)
{
    return text_same(self, peers_name()) ? peers_self() : self;
}

static void flush_later(void *context);

static void flush_soon(void)
{
    if (!timer.armed)
        timer_start(&timer, DELAY_MS, flush_later, &timer);
}

static struct entry *find_entry(const char *key)
{
    ssize_t at = index_find(&by_key, key);
    return at < 0 ? NULL : &entries.at[at];
}

void journal_touch(const char *key, journal_fn *produce, void *context)
{
    if (!self)
        return;
    flush_soon();
    struct entry *entry = find_entry(key);
    if (entry) {
        *entry = (struct entry){entry->key, produce, context, entry->touches + 1, entry->written};
        return;
    }
    VEC_PUSH(entries, (struct entry){xstrdup(key), produce, context, 1});
    index_add(&by_key, VEC_LAST(entries).key, entries.count - 1);
}

void journal_renew(void)
{
    VEC_EACH (entry, entries) {
        entry->touches++;
        flush_soon();
    }
}

void journal_follow_purge(int64_t tombstone)
{
    followed_purge = tombstone;
}

void journal_forget(const char *key)
{
    db_run("DELETE FROM journal WHERE key = ? AND owner = ?", DB_TEXT(key), DB_TEXT(self));
}

/* With nothing to keep and nothing to remove, a store that cannot be written is no failure. */
static bool is_moot(const struct entry *entry, const cJSON *data)
{
    return !data && !db_run("SELECT 1 FROM journal WHERE key = ? AND owner = ?",
                            DB_TEXT(entry->key), DB_TEXT(self));
}

static struct batch gather(void)
{
    timer_stop(&timer);
    timer_stop(&retry);
    struct batch batch = {.purge = followed_purge, .ok = true};
    VEC_EACH (entry, entries) {
        if (entry->written == entry->touches)
            continue;
        cJSON *data = entry->produce(entry->context);
        if (is_moot(entry, data))
            entry->written = entry->touches;
        else
            VEC_PUSH(batch.changes, (struct change){entry->key, data, entry->touches});
        batch.owner = data ? proven_self() : batch.owner;
        batch.bytes += json_memory(data);
    }
    return batch;
}

/* Writing over it would bring the text back. A purge leaves drafts alone. */
static bool is_newly_purged(const struct batch *batch, const char *key)
{
    return !text_starts(key, "draft/") &&
           db_run("SELECT instr(data, '[purged]') FROM journal WHERE key = ? AND owner = ?"
                  " AND (SELECT max(id) FROM tombstones) > ?",
                  DB_TEXT(key), DB_TEXT(batch->owner), DB_INT(batch->purge));
}

static void write_batch(void *context)
{
    struct batch *batch = context;
    if (!batch->changes.count)
        return;
    db_begin(DB_QUICK);
    VEC_EACH (change, batch->changes) {
        if (!change->data)
            journal_forget(change->key);
        else if (!is_newly_purged(batch, change->key))
            db_run("INSERT OR REPLACE INTO journal VALUES(?, ?, ?, ?)", DB_TEXT(change->key),
                   DB_TEXT(batch->owner), DB_INT(loop_wall()), DB_JSON(change->data));
        cJSON_Delete(change->data);
    }
    batch->ok = db_commit(&batch->err) || fail_in(&batch->err, "unsaved work is only in memory");
}

static void settle(struct batch *batch)
{
    VEC_EACH (change, batch->changes) {
        struct entry *entry = find_entry(change->key);
        entry->written = batch->ok ? MAX(entry->written, change->touches) : entry->written;
    }
    VEC_FREE(batch->changes);
    if (!batch->ok)
        timer_start(&retry, RETRY_MS, flush_later, &retry);
}

static void batch_written(void *context)
{
    AUTO_FREE struct batch *batch = context;
    settle(batch);
    if (!batch->ok && !batch->quiet)
        db_note_trouble(batch->err.text);
    else if (batch->ok && peers_listening())
        upkeep_check_ahead();
}

/* The context is its timer. A failure has been told of once before it is tried again. */
static void flush_later(void *context)
{
    if (backlog_wait(flush_later, context))
        return;
    struct batch *batch = xmalloc(sizeof *batch);
    *batch = gather();
    batch->quiet = context == &retry;
    backlog_post(write_batch, batch_written, batch, batch->bytes);
}

bool journal_flush(struct error *err)
{
    backlog_flush();
    struct batch batch = gather();
    write_batch(&batch);
    settle(&batch);
    return batch.ok || fail(err, "%s", batch.err.text);
}

static char *takeable_owner(const char *key)
{
    AUTO_QUERY struct query query =
        db_query("SELECT owner FROM journal WHERE key = ? ORDER BY owner = ? DESC, time DESC",
                 DB_TEXT(key), DB_TEXT(self));
    while (db_row(&query)) {
        const char *owner = db_text(&query, 0);
        bool calls = text_same(owner, JOURNAL_CALL) || text_same(self, JOURNAL_CALL);
        if (text_same(owner, self) || (!calls && !peers_alive(owner)))
            return xstrdup(owner);
    }
    return NULL;
}

cJSON *journal_take(const char *key)
{
    if (!self)
        return NULL;
    /* Otherwise an entry that was just discarded would come back. */
    const struct entry *entry = find_entry(key);
    if (entry && entry->written != entry->touches && !journal_flush(NULL))
        return NULL;
    AUTO_FREE char *owner = takeable_owner(key);
    if (!owner)
        return NULL;
    /* One statement, so that of two processes that try, one gets it. */
    if (!text_same(owner, self))
        db_run("UPDATE journal SET owner = ? WHERE key = ? AND owner = ?", DB_TEXT(proven_self()),
               DB_TEXT(key), DB_TEXT(owner));
    AUTO_QUERY struct query query = db_query("SELECT data FROM journal WHERE key = ? AND owner = ?",
                                             DB_TEXT(key), DB_TEXT(self));
    return db_row(&query) ? db_json(&query, 0) : NULL;
}

cJSON *journal_list(const char *prefix)
{
    cJSON *list = json_array();
    AUTO_QUERY struct query query =
        db_query("SELECT key, owner, data FROM journal WHERE instr(key, ?) = 1 ORDER BY time",
                 DB_TEXT(prefix));
    while (db_row(&query)) {
        cJSON *entry = json_push(list, json_object());
        json_set_text(entry, "key", db_text(&query, 0));
        json_set_text(entry, "owner", db_text(&query, 1));
        json_set(entry, "data", db_json(&query, 2));
    }
    return list;
}
