/* Standing in for another process that is writing. */
#pragma once

#include <sqlite3.h>

#include "core/store/db.h"
#include "tests/support/sandbox.h"

/* Until it is closed. */
static inline sqlite3 *sandbox_lock_store(struct sandbox *box)
{
    sqlite3 *db = NULL;
    cr_assert_eq(sqlite3_open(sandbox_format(box, "%s/" DB_FILE, box->levi_home), &db), SQLITE_OK);
    sqlite3_busy_timeout(db, 10000);
    cr_assert_eq(sqlite3_exec(db, "BEGIN IMMEDIATE", NULL, NULL, NULL), SQLITE_OK);
    return db;
}
