#include "core/store/statements.h"

#include "core/store/db.h"

static int prepare(struct statements *all, sqlite3 *db, const char *sql, sqlite3_stmt **statement)
{
    for (size_t i = 0; i < all->idle.count; i++) {
        if (all->idle.at[i].sql == sql) {
            *statement = all->idle.at[i].statement;
            VEC_REMOVE(all->idle, i);
            return SQLITE_OK;
        }
    }
    return sqlite3_prepare_v2(db, sql, -1, statement, NULL);
}

static int bind_value(sqlite3_stmt *statement, int place, struct db_value value)
{
    if (value.kind == DB_IS_INT)
        return sqlite3_bind_int64(statement, place, value.number);
    if (value.kind == DB_IS_TEXT || !value.pointer)
        return sqlite3_bind_text(statement, place, value.pointer, -1, SQLITE_TRANSIENT);
    return sqlite3_bind_text(statement, place, json_print(value.pointer), -1, free);
}

int statements_take(struct statements *all, sqlite3 *db, const char *sql, va_list values,
                    sqlite3_stmt **statement)
{
    int status = prepare(all, db, sql, statement);
    if (!*statement)
        return status;
    VEC_PUSH(all->held, (struct prepared){sql, *statement});
    for (int i = 1; status == SQLITE_OK && i <= sqlite3_bind_parameter_count(*statement); i++)
        status = bind_value(*statement, i, va_arg(values, struct db_value));
    return status;
}

int statements_return(struct statements *all, sqlite3_stmt *statement)
{
    for (size_t i = 0; i < all->held.count; i++) {
        if (all->held.at[i].statement == statement) {
            VEC_PUSH(all->idle, all->held.at[i]);
            VEC_REMOVE(all->held, i);
            int status = sqlite3_reset(statement);
            sqlite3_clear_bindings(statement);
            return status;
        }
    }
    return SQLITE_OK;
}

void statements_drop(struct statements *all)
{
    VEC_EACH (entry, all->idle)
        sqlite3_finalize(entry->statement);
    VEC_FREE(all->idle);
    if (!all->held.count)
        VEC_FREE(all->held);
}
