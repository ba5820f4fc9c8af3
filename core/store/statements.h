/* One connection's prepared statements, kept by the address of their SQL. All zeros is none. */
#pragma once

#include <sqlite3.h>
#include <stdarg.h>

#include "core/base/mem.h"

struct prepared {
    const char *sql;
    sqlite3_stmt *statement;
};

struct statements {
    VEC(struct prepared) idle, held;
};

/* These give SQLite's status. `values` has a struct db_value for each parameter. */
int statements_take(struct statements *all, sqlite3 *db, const char *sql, va_list values,
                    sqlite3_stmt **statement);
/* Resets one that was taken. Accepts NULL. */
int statements_return(struct statements *all, sqlite3_stmt *statement);
/* Finalises those that are not taken. */
void statements_drop(struct statements *all);
