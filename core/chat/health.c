#include "core/chat/health.h"

#include <inttypes.h>

#include "core/base/text.h"
#include "core/loop/loop.h"
#include "core/store/db.h"
#include "core/store/peers.h"
#include "core/store/state.h"

enum { MINUTE_MS = 60 * 1000, HOUR_MS = 60 * MINUTE_MS, MOST_TALLIES = 600 };

/* Rows of `state`. A provider's is {why, after}: no event up to `after` is a good reply since. */
#define FAILURES "route failures"

/* A provider that has been given another address starts afresh. */
static char *key_of(const struct endpoint *endpoint)
{
    AUTO_FREE char *place =
        xformat("%s %s", endpoint->name, endpoint->base_url ? endpoint->base_url : "");
    return xformat("mind %016" PRIx64, text_hash(place, strlen(place)));
}

static int64_t last_event(void)
{
    return db_run("SELECT max(id) FROM events");
}

static void mark_unhealthy(const struct endpoint *endpoint, const char *why, bool of_chat)
{
    /* What follows the status is the server's own words, which may quote the request. */
    const char *status = strstr(why, "(HTTP "), *end = status ? strchr(status, ')') : NULL;
    AUTO_FREE char *brief = xstrndup(why, end ? (size_t)(end + 1 - why) : strlen(why));
    AUTO_FREE char *key = key_of(endpoint);
    AUTO_JSON cJSON *row = json_object();
    json_set_text(row, "why", brief);
    json_set_bool(row, "refused_chat", of_chat && status);
    json_set_number(row, "after", (double)last_event());
    state_put(key, row);
}

cJSON *health_failures(void)
{
    cJSON *tallies = state_get(FAILURES);
    while (json_first(tallies) && json_long(json_first(tallies), "until", 0) <= loop_wall())
        json_remove(tallies, json_first(tallies));
    return tallies ? tallies : json_array();
}

/* By the minute, so that a storm of failures takes no more room than one. */
static void count_failure(const char *provider)
{
    AUTO_JSON cJSON *tallies = health_failures();
    int64_t until = (loop_wall() / MINUTE_MS + 1) * MINUTE_MS + HOUR_MS;
    cJSON *tally = NULL;
    JSON_EACH (one, tallies)
        if (json_long(one, "until", 0) == until && text_same(json_text(one, "provider"), provider))
            tally = one;
    if (!tally) {
        tally = json_push(tallies, json_object());
        json_set_number(tally, "until", (double)until);
        json_set_text(tally, "provider", provider);
    }
    json_set_number(tally, "count", json_number(tally, "count", 0) + 1);
    if (json_count(tallies) > MOST_TALLIES)
        json_remove(tallies, json_first(tallies));
    state_put(FAILURES, tallies);
}

void health_note_failure(const struct endpoint *endpoint, const char *why, bool providers_fault)
{
    if (!db_writable(NULL))
        return;
    db_begin(DB_QUICK);
    count_failure(endpoint->name);
    if (providers_fault)
        mark_unhealthy(endpoint, why, true);
    db_commit(NULL);
    peers_poke_followers();
}

static void note(const struct endpoint *endpoint, const char *why, bool of_chat)
{
    AUTO_FREE char *key = key_of(endpoint);
    if (why)
        mark_unhealthy(endpoint, why, of_chat);
    else
        state_put(key, NULL);
    peers_poke_followers();
    peers_poke_self();
}

void health_note_check(const struct endpoint *endpoint, const char *why)
{
    note(endpoint, why, true);
}

void health_note_listing(const struct endpoint *endpoint, const char *why)
{
    AUTO_FREE char *key = key_of(endpoint);
    AUTO_JSON cJSON *row = health_is_good(endpoint, NULL) ? NULL : state_get(key);
    if (!json_true(row, "refused_chat"))
        note(endpoint, why, false);
}

bool health_is_good(const struct endpoint *endpoint, struct error *why)
{
    AUTO_FREE char *key = key_of(endpoint);
    AUTO_JSON cJSON *row = state_get(key);
    if (!row)
        return true;
    int64_t after = json_long(row, "after", 0), latest = last_event();
    bool good = db_run("SELECT 1 FROM events e CROSS JOIN runs r ON r.id = e.run WHERE e.id > ?"
                       " AND kind = 'reply' AND json_type(data, '$.problem') IS NULL"
                       " AND provider = ? LIMIT 1",
                       DB_INT(after), DB_TEXT(endpoint->name));
    /* No event is read twice. Neither write touches a failure that has been noted meanwhile. */
    if (good && db_writable(NULL))
        db_run("DELETE FROM state WHERE key = ? AND value = ?", DB_TEXT(key), DB_JSON(row));
    else if (latest > after && db_writable(NULL))
        db_run("UPDATE state SET value = json_set(value, '$.after', ?) WHERE key = ? AND value = ?",
               DB_INT(latest), DB_TEXT(key), DB_JSON(row));
    return good || fail(why, "%s", json_text_or(row, "why", ""));
}
