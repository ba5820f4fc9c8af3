#include "core/store/db.h"

#include <errno.h>
#include <fcntl.h>
#include <sqlite3.h>
#include <unistd.h>

#include "core/base/text.h"
#include "core/store/home.h"
#include "core/store/migrations.h"

enum { BUSY_MS = 10000, RETRY_MS = 5 };

struct cached {
    const char *sql;
    sqlite3_stmt *statement;
};

static sqlite3 *connection;
static char *path;
static VEC(struct cached) idle; /* prepared statements that no query holds */
static VEC(struct cached) held;
static void (*trouble_noted)(void);
static int depth;
static enum durability syncing;
static struct error failure, trouble; /* of this transaction; outside any */

static void note(const char *reason)
{
    struct error *slot = depth ? &failure : &trouble;
    if (!*slot->text)
        error_set(slot, "cannot use the store %s: %s", path, reason);
    if (!depth && trouble_noted)
        trouble_noted();
}

static void note_sqlite(void)
{
    bool damaged = sqlite3_errcode(connection) == SQLITE_CORRUPT ||
                   sqlite3_errcode(connection) == SQLITE_NOTADB;
    note(damaged ? "it is damaged, and was left as it is" : sqlite3_errmsg(connection));
}

static void execute(const char *sql)
{
    if (sqlite3_exec(connection, sql, NULL, NULL, NULL) != SQLITE_OK)
        note_sqlite();
}

static sqlite3_stmt *prepare(const char *sql)
{
    for (size_t i = 0; i < idle.count; i++) {
        if (idle.at[i].sql == sql) {
            VEC_PUSH(held, idle.at[i]);
            VEC_REMOVE(idle, i);
            return VEC_LAST(held).statement;
        }
    }
    sqlite3_stmt *statement = NULL;
    if (sqlite3_prepare_v2(connection, sql, -1, &statement, NULL) == SQLITE_OK)
        VEC_PUSH(held, (struct cached){sql, statement});
    else
        note_sqlite();
    return statement;
}

static struct query start(const char *sql, va_list values)
{
    /* SQLite may have ended a failed transaction itself; nothing more of it may run. */
    sqlite3_stmt *statement = depth && *failure.text ? NULL : prepare(sql);
    for (int i = 1; statement && i <= sqlite3_bind_parameter_count(statement); i++) {
        struct db_value value = va_arg(values, struct db_value);
        int status = SQLITE_OK;
        if (value.kind == DB_IS_INT)
            status = sqlite3_bind_int64(statement, i, value.number);
        else if (value.kind == DB_IS_TEXT)
            status = sqlite3_bind_text(statement, i, value.pointer, -1, SQLITE_TRANSIENT);
        else if (value.pointer)
            status = sqlite3_bind_text(statement, i, json_print(value.pointer), -1, free);
        if (status != SQLITE_OK)
            note_sqlite();
    }
    return (struct query){statement};
}

struct query db_query(const char *sql, ...)
{
    va_list values;
    va_start(values, sql);
    struct query query = start(sql, values);
    va_end(values);
    return query;
}

void db_finish(struct query *query)
{
    for (size_t i = 0; i < held.count; i++) {
        if (held.at[i].statement == query->statement) {
            if (sqlite3_reset(query->statement) != SQLITE_OK)
                note_sqlite();
            sqlite3_clear_bindings(query->statement);
            VEC_PUSH(idle, held.at[i]);
            VEC_REMOVE(held, i);
            break;
        }
    }
    query->statement = NULL;
}

bool db_row(struct query *query)
{
    if (query->statement && sqlite3_step(query->statement) == SQLITE_ROW)
        return true;
    db_finish(query);
    return false;
}

const char *db_text(const struct query *query, int column)
{
    return (const char *)sqlite3_column_text(query->statement, column);
}

int64_t db_int(const struct query *query, int column)
{
    return sqlite3_column_int64(query->statement, column);
}

cJSON *db_json(const struct query *query, int column)
{
    const char *text = db_text(query, column);
    cJSON *json = text ? json_parse(text, NULL) : NULL;
    if (text && !json)
        note("a row in it is damaged");
    return json;
}

int64_t db_run(const char *sql, ...)
{
    va_list values;
    va_start(values, sql);
    AUTO_QUERY struct query query = start(sql, values);
    va_end(values);
    return db_row(&query) ? db_int(&query, 0) : 0;
}

/* Folding the WAL into the main file takes two syncs, which only a save is worth waiting for. */
static void checkpoint_on_close(bool wanted)
{
    sqlite3_db_config(connection, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, !wanted, NULL);
}

void db_begin(enum durability durability)
{
    if (depth++)
        return;
    *failure.text = '\0';
    if (durability != syncing)
        execute(durability == DB_DURABLE ? "PRAGMA synchronous=FULL" : "PRAGMA synchronous=NORMAL");
    syncing = durability;
    if (durability == DB_DURABLE)
        checkpoint_on_close(true);
    db_run("BEGIN IMMEDIATE");
}

bool db_commit(struct error *err)
{
    if (depth == 1) {
        db_run("COMMIT");
        if (!sqlite3_get_autocommit(connection))
            execute("ROLLBACK");
    }
    depth--;
    return !*failure.text || fail(err, "%s", failure.text);
}

void db_rollback(void)
{
    note("the change was abandoned");
    db_commit(NULL);
}

bool db_end(bool ok, struct error *err)
{
    /* A check that failed after the store did is a symptom, not the cause. */
    if (ok || *failure.text)
        return db_commit(err);
    db_rollback();
    return false;
}

bool db_well(void)
{
    return !*(depth ? failure.text : trouble.text);
}

void db_note_trouble(const char *message)
{
    error_set(&trouble, "%s", message);
    if (trouble_noted)
        trouble_noted();
}

void db_on_trouble(void (*noted)(void))
{
    trouble_noted = noted;
}

const char *db_trouble(void)
{
    static struct error taken;
    if (!*trouble.text)
        return NULL;
    taken = trouble;
    *trouble.text = '\0';
    return taken.text;
}

static bool all_is_well(struct error *err)
{
    const char *problem = db_trouble();
    return !problem || fail(err, "%s", problem);
}

bool db_verify(struct error *err)
{
    AUTO_QUERY struct query query = db_query("PRAGMA integrity_check(1)");
    if (db_row(&query) && !text_same(db_text(&query, 0), "ok"))
        return fail(err, "the store %s is damaged: %s", path, db_text(&query, 0));
    return all_is_well(err);
}

static bool check_version(int64_t version, struct error *err)
{
    if (version > migration_count)
        return fail(err, "the store %s is from a newer levi (format %d; this one reads up to %d)",
                    path, (int)version, migration_count);
    return version >= 0 || fail(err, "%s is not a levi store", path);
}

/* Switching to WAL ignores the busy timeout, and first starts can race. */
static void use_wal(void)
{
    int status = SQLITE_BUSY;
    for (int waited = 0; status == SQLITE_BUSY && waited < BUSY_MS; waited += RETRY_MS) {
        status = sqlite3_exec(connection, "PRAGMA journal_mode=WAL", NULL, NULL, NULL);
        if (status == SQLITE_BUSY)
            sqlite3_sleep(RETRY_MS);
    }
    if (status != SQLITE_OK)
        note_sqlite();
}

static bool migrate(struct error *err)
{
    int64_t version = db_run("PRAGMA user_version");
    if (!all_is_well(err) || !check_version(version, err))
        return false;
    if (version == migration_count)
        return true;
    use_wal();
    db_begin(DB_DURABLE);
    version = db_run("PRAGMA user_version");
    bool ok = check_version(version, err);
    for (; ok && version < migration_count && !*failure.text; version++) {
        AUTO_FREE char *sql =
            xformat("%s; PRAGMA user_version=%d", migrations[version], (int)version + 1);
        execute(sql);
    }
    return db_end(ok, err) && all_is_well(err);
}

bool db_open(struct error *err)
{
    if (!home_prepare(err))
        return false;
    free(path);
    path = home_path("levi.db");
    /* SQLite would create it world-readable. Its WAL copies this mode. */
    int fd = open(path, O_RDONLY | O_CREAT | O_CLOEXEC, 0600);
    if (fd < 0)
        return fail(err, "cannot open the store %s: %s", path, strerror(errno));
    close(fd);

    if (sqlite3_open_v2(path, &connection, SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, NULL))
        note_sqlite();
    sqlite3_busy_timeout(connection, BUSY_MS);
    checkpoint_on_close(false);
    /* The next process to open the store reads the WAL, so it is kept short. */
    execute("PRAGMA foreign_keys=ON; PRAGMA synchronous=NORMAL; PRAGMA wal_autocheckpoint=256;"
            "PRAGMA journal_size_limit=0");
    syncing = DB_QUICK;
    if (migrate(err))
        return true;
    db_close();
    return false;
}

void db_close(void)
{
    VEC_EACH (entry, idle)
        sqlite3_finalize(entry->statement);
    VEC_FREE(idle);
    sqlite3_close(connection);
    connection = NULL;
}
