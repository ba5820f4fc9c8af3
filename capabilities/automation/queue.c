#include "capabilities/automation/queue.h"

#include "capabilities/notice.h"
#include "core/base/text.h"
#include "core/chat/run.h"
#include "core/loop/observers.h"
#include "core/providers/secrets.h"
#include "core/store/db.h"
#include "core/store/peers.h"

enum {
    MINUTE_MS = 60 * 1000,
    PER_MINUTE = 60,
    LONGEST_CHAIN = 16,
    /* How often in a row it may seem to have caused its own event. */
    BENEFIT_OF_DOUBT = 8,
    HISTORY_KEPT = 200,
};

static struct observers observers;
static struct timer telling;
static bool untold;

void firings_observe(loop_fn *changed, void *context)
{
    observers_add(&observers, changed, context);
}

void queue_flush(void)
{
    if (untold)
        peers_poke();
    untold = false;
}

static void tell(void *context)
{
    queue_flush();
    observers_tell(&observers);
}

void queue_changed(void)
{
    untold = true;
    if (!telling.armed)
        timer_start(&telling, 0, tell, NULL);
}

static cJSON *chain_of(struct event event)
{
    AUTO_QUERY struct query query =
        event.app ? db_query("SELECT json_array('" BY_APP "' || ?)", DB_TEXT(event.app->id))
                  : db_query("SELECT chain FROM runs WHERE id = ?", DB_INT(event.cause));
    cJSON *chain = db_row(&query) ? db_json(&query, 0) : NULL;
    return chain ? chain : json_array();
}

static bool is_no_loop(const struct doc *automation, const cJSON *chain, bool guessed,
                       struct error *err)
{
    size_t times = 0, links = 0;
    AUTO_BUF struct buf names = {0};
    JSON_EACH (id, chain) {
        if (text_starts(id->valuestring, BY_APP))
            continue;
        links++;
        const struct doc *link = doc_by_id(automation_type, id->valuestring, false);
        times += text_same(id->valuestring, automation->id);
        buf_format(&names, "%s > ", link ? link->name : "(deleted)");
    }
    if (guessed && times >= BENEFIT_OF_DOUBT)
        return fail(err, "a loop: %zu firings in a row each seemed to cause the next", times);
    if (!guessed && times)
        return fail(err, "a loop: %s%s", names.data, automation->name);
    return links < LONGEST_CHAIN ||
           fail(err, "a loop: %d firings in a row each caused the next", LONGEST_CHAIN);
}

static bool is_no_storm(struct doc *automation, struct error *err)
{
    long most = json_long(doc_saved(automation), "max_per_minute", PER_MINUTE);
    return db_run("SELECT count(*) FROM firings WHERE automation = ? AND status != 'cut'"
                  " AND ?2 - time BETWEEN 0 AND ?3",
                  DB_TEXT(automation->id), DB_INT(loop_wall()), DB_INT(MINUTE_MS)) < most ||
           fail(err, "a storm: more than %ld firing%s in a minute (max_per_minute)", most,
                plural((size_t)most));
}

static bool has_room(const struct doc *automation, struct error *err)
{
    return firings_waiting(automation).count < QUEUE_LIMIT ||
           fail(err, "its queue is full: %d firings wait", QUEUE_LIMIT);
}

/* The last minute's stay, since a storm is counted from them. */
static void prune(const struct doc *automation)
{
    db_run("DELETE FROM firings WHERE automation = ?1 AND ended < ?2 AND id <="
           " (SELECT id FROM firings WHERE automation = ?1 ORDER BY id DESC LIMIT 1 OFFSET ?3)",
           DB_TEXT(automation->id), DB_INT(loop_wall() - MINUTE_MS), DB_INT(HISTORY_KEPT));
}

/*
 * A minute's refusals for one reason and one app share a row, and true means that this one is new.
 * Its key keeps a second process from counting the event again, yet leaves a retry free to claim
 * it.
 */
static bool record_cut(const struct doc *automation, struct event event, const cJSON *chain,
                       const char *why)
{
    AUTO_FREE char *key = event.key ? xformat("cut %s", event.key) : NULL;
    AUTO_JSON cJSON *sender = json_array();
    if (chain->child && text_starts(chain->child->valuestring, BY_APP))
        json_push(sender, json_copy(chain->child));
    int64_t now = loop_wall();
    int64_t row = db_run("SELECT id FROM firings WHERE automation = ? AND status = 'cut'"
                         " AND (key = ? OR (why = ? AND time > ? AND chain = ?))",
                         DB_TEXT(automation->id), DB_TEXT(key), DB_TEXT(why),
                         DB_INT(now - MINUTE_MS), DB_JSON(sender));
    if (row)
        db_run("UPDATE OR IGNORE firings SET count = count + 1, key = ?1, ended = ?2"
               " WHERE id = ?3 AND (?1 IS NULL OR key IS NOT ?1)",
               DB_TEXT(key), DB_INT(now), DB_INT(row));
    else
        db_run(
            "INSERT INTO firings(automation, key, time, ended, status, source, count, why, chain)"
            " VALUES(?1, ?2, ?3, ?3, 'cut', ?4, 1, ?5, ?6)",
            DB_TEXT(automation->id), DB_TEXT(key), DB_INT(now), DB_TEXT(event.by), DB_TEXT(why),
            DB_JSON(sender));
    return !row;
}

static char *event_text(const cJSON *data)
{
    AUTO_JSON cJSON *copy = data ? json_copy(data) : json_object();
    secrets_scrub_json(copy);
    return json_print(copy);
}

enum admission queue_add(struct doc *automation, struct event event, int64_t *firing,
                         struct error *err)
{
    AUTO_FREE char *text = event_text(event.data);
    if (strlen(text) > 8 * (size_t)EVENT_LIMIT) {
        error_set(err, "the event is larger than the limit of %d MiB", 8 * EVENT_LIMIT >> 20);
        return NOT_STORED;
    }
    db_begin(DB_QUICK);
    AUTO_JSON cJSON *chain = chain_of(event);
    if (event.since)
        db_run("UPDATE firings SET key = NULL WHERE automation = ? AND key = ? AND time < ?",
               DB_TEXT(automation->id), DB_TEXT(event.key), DB_INT(event.since));
    int64_t id = db_run("SELECT id FROM firings WHERE automation = ? AND key = ?",
                        DB_TEXT(automation->id), DB_TEXT(event.key));
    enum admission admission = id ? SEEN_BEFORE : CUT_OFF;
    struct error why;
    bool news = false;
    if (!id && is_no_loop(automation, chain, event.guessed, &why) &&
        (event.paced || is_no_storm(automation, &why)) && has_room(automation, &why)) {
        json_push(chain, json_string(automation->id));
        id = db_insert("INSERT INTO firings(automation, key, time, status, source, owner, chain,"
                       " event) VALUES(?, ?, ?, 'waiting', ?, ?, ?, ?)",
                       DB_TEXT(automation->id), DB_TEXT(event.key), DB_INT(loop_wall()),
                       DB_TEXT(event.by), DB_TEXT(event.here ? peers_self() : NULL), DB_JSON(chain),
                       DB_TEXT(text));
        admission = QUEUED;
    } else if (!id) {
        news = record_cut(automation, event, chain, why.text);
    }
    if (admission == QUEUED || news)
        prune(automation);
    if (!db_commit(err))
        return NOT_STORED;
    if (admission == QUEUED || news)
        queue_changed();
    if (admission == CUT_OFF)
        error_set(err, "automation \"%s\" was cut off: %s", automation->name, why.text);
    if (news)
        notice("automation \"%s\" was cut off: %s", automation->name, why.text);
    if (firing)
        *firing = id;
    return admission;
}

static cJSON *note_event(int64_t run, int64_t firing)
{
    AUTO_QUERY struct query query =
        db_query("SELECT source, event FROM firings WHERE id = ?", DB_INT(firing));
    if (!db_row(&query))
        return NULL;
    cJSON *event = db_json(&query, 1), *fired = json_object();
    json_set_text(fired, "by", db_text(&query, 0));
    json_set_text(fired, "text", json_first(event) ? db_text(&query, 1) : NULL);
    db_finish(&query);
    run_event(run, "fired", fired);
    return event;
}

int64_t queue_take(int64_t firing, struct doc *automation, const char *caller, cJSON **event)
{
    db_begin(DB_QUICK);
    int64_t run = 0;
    if (db_run("SELECT status = 'waiting' AND NOT EXISTS(SELECT 1 FROM firings WHERE ended IS NULL"
               " AND automation = f.automation AND status = 'running') FROM firings f WHERE id = ?",
               DB_INT(firing))) {
        run = run_begin_call(caller, NULL, NULL, NULL, automation->name);
        *event = note_event(run, firing);
        db_run("UPDATE runs SET chain = (SELECT chain FROM firings WHERE id = ?) WHERE id = ?",
               DB_INT(firing), DB_INT(run));
        db_run("UPDATE firings SET status = 'running', owner = ?, run = ?, event = NULL"
               " WHERE id = ?",
               DB_TEXT(peers_self()), DB_INT(run), DB_INT(firing));
    }
    struct error err;
    if (!db_commit(&err)) {
        db_note_trouble(err.text);
        return 0;
    }
    if (run)
        queue_changed();
    return run;
}

void queue_end(int64_t firing, const char *status, const char *why)
{
    int64_t run = db_run("UPDATE firings SET status = ?, why = ?, ended = ?, event = NULL"
                         " WHERE id = ? AND ended IS NULL RETURNING iif(owner = ?, run, 0)",
                         DB_TEXT(status), DB_TEXT(why), DB_INT(loop_wall()), DB_INT(firing),
                         DB_TEXT(peers_name()));
    if (run)
        run_end(run, status);
    queue_changed();
}

int64_t queue_suspect(const struct doc *automation, int64_t ms)
{
    int64_t run = db_run("SELECT max(run) FROM firings WHERE automation = ?"
                         " AND (status = 'running' OR ended >= ?)",
                         DB_TEXT(automation->id), DB_INT(loop_wall() - ms));
    return run ? db_run("SELECT ?1 FROM runs r CROSS JOIN events ON run = r.id WHERE r.id >= ?1"
                        " AND chain = (SELECT chain FROM runs WHERE id = ?1) AND kind = 'call'"
                        " AND json_extract(data, '$.tool') NOT LIKE 'action.%'",
                        DB_INT(run))
               : 0;
}

void queue_forget_future(const struct doc *automation, int64_t now)
{
    db_run("UPDATE firings SET key = NULL WHERE automation = ? AND time > ?",
           DB_TEXT(automation->id), DB_INT(now));
}

#define ORPHANS                                                                                    \
    " FROM firings WHERE ended NOT NULL AND automation NOT IN (SELECT id FROM documents)"

void queue_forget_deleted(void)
{
    if (db_run("SELECT 1" ORPHANS))
        db_run("DELETE" ORPHANS);
}
