#include "core/store/journal.h"

#include "core/base/index.h"
#include "core/base/text.h"
#include "core/store/db.h"
#include "core/store/errand.h"
#include "core/store/peers.h"
#include "core/store/upkeep.h"

/* With the write itself, this keeps the promise of losing at most 250 ms. */
enum { DELAY_MS = 200 };
enum { RETRY_MS = 2000 };

struct entry {
    char *key;
    journal_fn *produce;
    void *context;
    bool waiting;
};

static const char *self;
static VEC(struct entry) entries; /* all that were ever touched */
static struct index by_key;
static struct timer timer, retry;

void journal_own(const char *owner)
{
    self = owner;
}

/* A row that names a process must not be seen before its lock is. */
static const char *proven_self(void)
{
    return text_same(self, peers_name()) ? peers_self() : self;
}

static void flush_later(void *context)
{
    struct error err;
    /* Waiting for the lock would freeze the keys that are being journalled. */
    if (errand_is_locking())
        timer_start(&timer, DELAY_MS, flush_later, NULL);
    else if (!journal_flush(&err))
        db_note_trouble(err.text);
    else if (peers_listening())
        upkeep_check_ahead();
}

static void flush_quietly(void *context)
{
    journal_flush(NULL);
}

static void flush_soon(void)
{
    if (!timer.armed)
        timer_start(&timer, DELAY_MS, flush_later, NULL);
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
        *entry = (struct entry){entry->key, produce, context, true};
        return;
    }
    VEC_PUSH(entries, (struct entry){xstrdup(key), produce, context, true});
    index_add(&by_key, VEC_LAST(entries).key, entries.count - 1);
}

void journal_renew(void)
{
    VEC_EACH (entry, entries) {
        entry->waiting = true;
        flush_soon();
    }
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

bool journal_flush(struct error *err)
{
    timer_stop(&timer);
    timer_stop(&retry);
    bool begun = false;
    VEC_EACH (entry, entries) {
        AUTO_JSON cJSON *data = entry->waiting ? entry->produce(entry->context) : NULL;
        if (!entry->waiting || is_moot(entry, data))
            continue;
        if (!begun)
            db_begin(DB_QUICK);
        begun = true;
        if (data)
            db_run("INSERT OR REPLACE INTO journal VALUES(?, ?, ?, ?)", DB_TEXT(entry->key),
                   DB_TEXT(proven_self()), DB_INT(loop_wall()), DB_JSON(data));
        else
            journal_forget(entry->key);
    }
    if (begun && !db_commit(err)) {
        timer_start(&retry, RETRY_MS, flush_quietly, NULL);
        return fail_in(err, "unsaved work is only in memory");
    }
    VEC_EACH (entry, entries)
        entry->waiting = false;
    return true;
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
    if (entry && entry->waiting && !journal_flush(NULL))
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
