#include "core/models/shelf.h"

#include "core/store/db.h"

static _Atomic unsigned long version;

/* A key is "models SHELF", a line end, and the row. No shelf's name holds a line end. */
cJSON *shelf_get(const char *shelf, const char *row)
{
    AUTO_QUERY struct query query =
        db_query("SELECT value FROM state WHERE key = 'models ' || ? || char(10) || ?",
                 DB_TEXT(shelf), DB_TEXT(row));
    return db_row(&query) ? db_json(&query, 0) : NULL;
}

void shelf_put(const char *shelf, const char *row, const cJSON *value)
{
    version++;
    db_run("INSERT OR REPLACE INTO state VALUES('models ' || ? || char(10) || ?, ?)",
           DB_TEXT(shelf), DB_TEXT(row), DB_JSON(value));
}

void shelf_clear(const char *shelf)
{
    version++;
    db_run("DELETE FROM state WHERE key >= 'models ' || ?1 || char(10)"
           " AND key < 'models ' || ?1 || char(11)",
           DB_TEXT(shelf));
}

void shelf_committed(void)
{
    version++;
}

unsigned long shelf_version(void)
{
    return version;
}
