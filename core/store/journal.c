#include "core/store/journal.h"

#include "core/base/text.h"
#include "core/store/db.h"
#include "core/store/peers.h"

/* With the write itself, this keeps the promise of losing at most 250 ms. */
enum { DELAY_MS = 200 };

struct waiting {
    char *key;
    journal_fn *produce;
    void *context;
};

static const char *self;
static VEC(struct waiting) waiting;
static struct timer timer;

void journal_own(const char *owner)
{
    self = owner;
}

static void flush_later(void *context)
{
    struct error err;
    if (!journal_flush(&err))
        db_note_trouble(err.text);
}

static struct waiting *find_waiting(const char *key)
{
    VEC_EACH (entry, waiting)
        if (text_same(entry->key, key))
            return entry;
    return NULL;
}

void journal_touch(const char *key, journal_fn *produce, void *context)
{
    if (!self)
        return;
    if (!timer.armed)
        timer_start(&timer, DELAY_MS, flush_later, NULL);
    struct waiting *entry = find_waiting(key);
    if (entry)
        *entry = (struct waiting){entry->key, produce, context};
    else
        VEC_PUSH(waiting, (struct waiting){xstrdup(key), produce, context});
}

void journal_forget(const char *key)
{
    db_run("DELETE FROM journal WHERE key = ? AND owner = ?", DB_TEXT(key), DB_TEXT(self));
}

bool journal_flush(struct error *err)
{
    timer_stop(&timer);
    if (!waiting.count)
        return true;
    db_begin(DB_QUICK);
    VEC_EACH (entry, waiting) {
        AUTO_JSON cJSON *data = entry->produce(entry->context);
        if (data)
            db_run("INSERT OR REPLACE INTO journal VALUES(?, ?, ?, ?)", DB_TEXT(entry->key),
                   DB_TEXT(self), DB_INT(loop_wall()), DB_JSON(data));
        else
            journal_forget(entry->key);
    }
    if (!db_commit(err))
        return fail_in(err, "unsaved work is only in memory");
    VEC_EACH (entry, waiting)
        free(entry->key);
    VEC_FREE(waiting);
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
    if (find_waiting(key) && !journal_flush(NULL))
        return NULL;
    AUTO_FREE char *owner = takeable_owner(key);
    if (!owner)
        return NULL;
    /* One statement, so that of two processes that try, one gets it. */
    AUTO_QUERY struct query query =
        db_query("UPDATE journal SET owner = ? WHERE key = ? AND owner = ? RETURNING data",
                 DB_TEXT(self), DB_TEXT(key), DB_TEXT(owner));
    return db_row(&query) ? db_json(&query, 0) : NULL;
}

cJSON *journal_list(const char *prefix)
{
    cJSON *entries = json_array();
    AUTO_QUERY struct query query =
        db_query("SELECT key, owner, data FROM journal WHERE instr(key, ?) = 1 ORDER BY time",
                 DB_TEXT(prefix));
    while (db_row(&query)) {
        cJSON *entry = json_push(entries, json_object());
        json_set_text(entry, "key", db_text(&query, 0));
        json_set_text(entry, "owner", db_text(&query, 1));
        json_set(entry, "data", db_json(&query, 2));
    }
    return entries;
}
