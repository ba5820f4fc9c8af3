#include "capabilities/automation/presence.h"

#include "capabilities/automation/queue.h"
#include "core/store/db.h"
#include "core/store/peers.h"

static cJSON *published;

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
        db_run("DELETE FROM state WHERE key = ?", DB_TEXT(key->valuestring));
}

void presence_publish(enum runtime runtime, cJSON *broken)
{
    AUTO_JSON cJSON *before = published;
    published = broken;
    if (json_equal(before, broken))
        return;
    AUTO_FREE char *key = xformat("armed %d %s", (int)runtime, peers_self());
    if (!before)
        forget_the_dead(runtime);
    if (broken)
        db_run("REPLACE INTO state VALUES(?, ?)", DB_TEXT(key), DB_JSON(broken));
    else
        db_run("DELETE FROM state WHERE key = ?", DB_TEXT(key));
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
