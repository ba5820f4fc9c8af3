#include "core/store/state.h"

#include "core/store/db.h"

cJSON *state_get(const char *key)
{
    AUTO_QUERY struct query query = db_query("SELECT value FROM state WHERE key = ?", DB_TEXT(key));
    return db_row(&query) ? db_json(&query, 0) : NULL;
}

void state_put(const char *key, const cJSON *value)
{
    if (!db_writable(NULL))
        return;
    if (value)
        db_run("INSERT OR REPLACE INTO state VALUES(?, ?)", DB_TEXT(key), DB_JSON(value));
    else
        db_run("DELETE FROM state WHERE key = ?", DB_TEXT(key));
}
