#include "capabilities/automation/presence.h"

#include "capabilities/automation/queue.h"
#include "core/store/db.h"
#include "core/store/peers.h"
#include "core/store/state.h"

static bool published;

/* Keys are "armed RUNTIME PROCESS". */
static struct query read_all(enum runtime runtime)
{
    return db_query("SELECT key, substr(key, 9), value FROM state"
                    " WHERE key > 'armed ' || ?1 AND key < 'armed ' || ?1 || '~'",
                    DB_INT(runtime));
}

static void forget_the_dead(enum runtime runtime)
{
    AUTO_JSON cJSON *dead = json_array();
    AUTO_QUERY struct query query = read_all(runtime);
    while (db_row(&query))
        if (!peers_alive(db_text(&query, 1)))
            json_push(dead, json_string(db_text(&query, 0)));
    JSON_EACH (key, dead)
        state_put(key->valuestring, NULL);
}

void presence_publish(enum runtime runtime, const cJSON *broken)
{
    if (!broken && !published)
        return;
    published = broken;
    AUTO_FREE char *key = xformat("armed %d %s", (int)runtime, peers_self());
    AUTO_JSON cJSON *before = state_get(key);
    if (json_equal(before, broken))
        return;
    if (!before)
        forget_the_dead(runtime);
    state_put(key, broken);
    queue_changed();
}

cJSON *presence_read(enum runtime runtime)
{
    AUTO_QUERY struct query query = read_all(runtime);
    while (db_row(&query))
        if (peers_alive(db_text(&query, 1)))
            return db_json(&query, 2);
    return NULL;
}

const char *presence_lacking(enum runtime runtime)
{
    return runtime == RUNTIME_SERVER ? "levi serve is not running" : "no HUD is open";
}
