#include "capabilities/mcp/client/record.h"

#include <inttypes.h>
#include <stdio.h>

#include "core/base/index.h"
#include "core/base/text.h"
#include "core/store/db.h"
#include "core/store/peers.h"
#include "core/store/state.h"
#include "core/tools/service.h"

enum { DEATHS_TO_PARK = 3, DEATH_WINDOW_MS = 5 * 60 * 1000 };
enum { LOG_LENGTH = 200, MOST_DOUBTS = 10 * 1000 };

/*
 * A service has a row in `state` for each of these, under "service ID PART". All but the log are
 * objects that hold the print. The names are apart because the HUD's first frame counts them.
 */
#define ROW_KEY "service %s %s"
#define NAMES "names"
#define TOOLS "tools"
#define HEALTH "health" /* {era, doubts, deaths, parked, pardons} */
#define LOG "log"

static cJSON *load(const struct doc *doc, const char *part)
{
    AUTO_FREE char *key = xformat(ROW_KEY, doc->id, part);
    return state_get(key);
}

static void store(const struct doc *doc, const char *part, const cJSON *value)
{
    AUTO_FREE char *key = xformat(ROW_KEY, doc->id, part);
    state_put(key, value);
}

static bool is_current(const struct record *record, const cJSON *row)
{
    return text_same(json_text(row, "print"), record->print);
}

static cJSON *new_row(const struct record *record)
{
    cJSON *row = json_object();
    json_set_text(row, "print", record->print);
    return row;
}

static cJSON *health_of(const struct record *record)
{
    cJSON *row = load(record->doc, HEALTH);
    if (is_current(record, row))
        return row;
    cJSON_Delete(row);
    return new_row(record);
}

struct record record_of(const struct doc *doc, const cJSON *body)
{
    AUTO_JSON cJSON *connection = service_connection(body);
    AUTO_FREE char *text = json_print(connection);
    struct record record = {doc};
    snprintf(record.print, sizeof record.print, "%016" PRIx64, text_hash(text, strlen(text)));
    return record;
}

static cJSON *list_in(const struct record *record, const char *part)
{
    AUTO_JSON cJSON *row = load(record->doc, part);
    return is_current(record, row) ? cJSON_DetachItemFromObjectCaseSensitive(row, "tools") : NULL;
}

cJSON *record_names(const struct record *record)
{
    return list_in(record, NAMES);
}

/* Another process may have stored a different list since, so they are paired by name. */
void record_describe(const struct record *record, cJSON *tools)
{
    AUTO_JSON cJSON *stored = list_in(record, TOOLS);
    cJSON *next = json_first(stored);
    JSON_EACH (tool, tools) {
        const char *name = json_text(tool, "name");
        cJSON *full =
            text_same(json_text(next, "name"), name) ? next : json_find_by(stored, "name", name);
        json_set_text(tool, "description", json_text_or(full, "description", ""));
        json_set(tool, "parameters", cJSON_DetachItemFromObjectCaseSensitive(full, "parameters"));
        next = full ? full->next : next;
    }
}

enum era record_era(const struct record *record)
{
    AUTO_JSON cJSON *health = health_of(record);
    long era = json_long(health, "era", ERA_UNKNOWN);
    return era == ERA_MODERN || era == ERA_LEGACY ? (enum era)era : ERA_UNKNOWN;
}

cJSON *record_log(const struct doc *doc)
{
    cJSON *log = load(doc, LOG);
    return log ? log : json_array();
}

static void keep_latest(cJSON *array, size_t most)
{
    for (size_t count = json_count(array); count > most; count--)
        json_remove(array, json_first(array));
}

static void note(cJSON *log, const char *verb, const char *object)
{
    cJSON *entry = json_push(log, json_object());
    AUTO_FREE char *what = xformat("%s %s", verb, object);
    json_set_number(entry, "time", (double)loop_wall());
    json_set_text(entry, "what", what);
}

static void store_log(const struct doc *doc, cJSON *log)
{
    keep_latest(log, LOG_LENGTH);
    store(doc, LOG, log);
}

/* A tool that was removed is doubted too, or a server could redefine it in two steps. */
static void compare(const cJSON *before, const cJSON *after, cJSON *log, cJSON *doubts)
{
    AUTO_INDEX struct index names = {0};
    VEC(const cJSON *) old = {0};
    JSON_EACH (tool, before)
        if (json_text(tool, "name") && index_add(&names, json_text(tool, "name"), old.count))
            VEC_PUSH(old, tool);
    JSON_EACH (tool, after) {
        const char *name = json_text(tool, "name");
        ssize_t at = index_find(&names, name);
        if (at < 0 || !old.at) {
            note(log, "added", name);
            continue;
        }
        if (!json_equal(old.at[at], tool)) {
            note(log, "changed", name);
            json_push(doubts, json_string(name));
        }
        old.at[at] = NULL;
    }
    VEC_EACH (gone, old) {
        if (*gone) {
            note(log, "removed", json_text(*gone, "name"));
            json_push(doubts, json_string(json_text(*gone, "name")));
        }
    }
    VEC_FREE(old);
}

static void forget_deleted(const struct doc *kept)
{
    if (db_writable(NULL))
        db_run("DELETE FROM state WHERE key > 'service ' AND key < 'service!'"
               " AND substr(key, 9, 16) NOT IN (SELECT id FROM documents UNION SELECT ?)",
               DB_TEXT(kept->id));
}

static void note_differences(const struct record *record, const cJSON *tools, cJSON *health)
{
    AUTO_JSON cJSON *last = load(record->doc, TOOLS), *log = record_log(record->doc);
    /* Whoever changes the connection vouches for what is at the other end. */
    AUTO_JSON cJSON *unheeded = json_array();
    cJSON *doubts = json_array_at(health, "doubts");
    compare(json_get(last, "tools"), tools, log, is_current(record, last) ? doubts : unheeded);
    keep_latest(doubts, MOST_DOUBTS);
    store_log(record->doc, log);
}

static void store_names(const struct record *record, const cJSON *tools)
{
    AUTO_JSON cJSON *row = new_row(record);
    cJSON *names = json_array_at(row, "tools");
    JSON_EACH (tool, tools)
        json_set_text(json_push(names, json_object()), "name", json_text(tool, "name"));
    store(record->doc, NAMES, row);
}

bool record_listed(const struct record *record, const cJSON *tools, enum era era)
{
    AUTO_JSON cJSON *health = health_of(record), *row = new_row(record);
    cJSON_AddItemReferenceToObject(row, "tools", (cJSON *)tools);
    bool differs =
        !db_run("SELECT value = ? FROM state WHERE key = 'service ' || ? || ' " TOOLS "'",
                DB_JSON(row), DB_TEXT(record->doc->id));
    if (differs)
        note_differences(record, tools, health);
    /* The list goes last, so that whatever a kill leaves undone is done at the next start. */
    if (differs || json_long(health, "era", ERA_UNKNOWN) != (long)era) {
        json_set_number(health, "era", era);
        store(record->doc, HEALTH, health);
    }
    if (differs) {
        store_names(record, tools);
        store(record->doc, TOOLS, row);
        forget_deleted(record->doc);
    }
    return differs;
}

bool record_doubts(const struct record *record, const char *tool)
{
    AUTO_JSON cJSON *health = health_of(record);
    return json_find(json_get(health, "doubts"), tool);
}

void record_trust(const struct record *record, const char *tool)
{
    AUTO_JSON cJSON *health = health_of(record);
    cJSON *doubts = json_get(health, "doubts");
    if (!json_find(doubts, tool))
        return;
    for (cJSON *doubt; (doubt = json_find(doubts, tool));)
        json_remove(doubts, doubt);
    store(record->doc, HEALTH, health);
}

void record_death(const struct record *record, const char *why)
{
    AUTO_JSON cJSON *health = health_of(record);
    AUTO_JSON cJSON *log = record_log(record->doc);
    double now = (double)loop_wall();
    cJSON *deaths = json_array_at(health, "deaths");
    json_push(deaths, cJSON_CreateNumber(now));
    keep_latest(deaths, DEATHS_TO_PARK);
    note(log, "died:", why);
    if (json_count(deaths) == DEATHS_TO_PARK &&
        now - json_first(deaths)->valuedouble <= DEATH_WINDOW_MS) {
        json_set_text(health, "parked", why);
        note(log, "parked", "after three deaths in five minutes");
    }
    store(record->doc, HEALTH, health);
    store_log(record->doc, log);
    if (json_get(health, "parked"))
        peers_poke();
}

bool record_is_parked(const struct record *record, struct error *why)
{
    AUTO_JSON cJSON *health = health_of(record);
    const char *last = json_text(health, "parked");
    if (last)
        error_set(why,
                  "it died three times in five minutes, and is parked until it is checked (c on "
                  "the Services tab, or body.restart). Last time, %s",
                  last);
    return last;
}

void record_forgive(const struct record *record)
{
    AUTO_JSON cJSON *health = health_of(record);
    json_set(health, "deaths", NULL);
    json_set(health, "parked", NULL);
    json_set_number(health, "pardons", json_number(health, "pardons", 0) + 1);
    store(record->doc, HEALTH, health);
    peers_poke();
}

long record_pardons(const struct record *record)
{
    AUTO_JSON cJSON *health = health_of(record);
    return json_long(health, "pardons", 0);
}
