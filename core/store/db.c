#include "core/store/db.h"

#include <stdatomic.h>
#include <stdio.h>

#include "core/store/backlog.h"
#include "core/store/connection.h"
#include "core/store/db_parts.h"
#include "core/store/errand.h"
#include "core/store/home.h"
#include "core/store/peers.h"
#include "core/store/statements.h"
#include "core/store/upkeep.h"

/* Checking this much takes about 10 ms. */
enum { CHECKED_BYTES = 8 << 20 };
/* The next process to open the store reads the WAL, so it is kept short. */
enum { WAL_PAGES = 256, BURST_PAGES = 4096 };

/* Of the store. */
static char *path;
static int64_t lineage;     /* changes with each restore */
static atomic_bool checked; /* for damage, since it was opened */
static int64_t openings;
static bool bursts;
static int64_t locked_since, locked_until; /* as db_is_locked has seen it */

/* Of one connection: the loop's, or a worker's. */
static _Thread_local sqlite3 *connection;
static _Thread_local bool on_worker;
static _Thread_local struct statements statements;
static _Thread_local void (*trouble_noted)(void);
static _Thread_local int depth;
static _Thread_local int64_t endings; /* of transactions, since a rollback changes what was read */
static _Thread_local enum durability syncing;
static _Thread_local struct dbfault hindrance;      /* why it cannot be written */
static _Thread_local bool replaced;                 /* until db_reopen succeeds */
static _Thread_local struct error failure, trouble; /* of this transaction; outside any */

static void note(struct dbfault fault)
{
    struct error *slot = depth ? &failure : &trouble;
    if (!fault.kind)
        return;
    if (!*slot->text)
        dbfault_explain(fault, path, slot);
    if (!depth && trouble_noted)
        trouble_noted();
}

/* Folding the WAL into the main file takes two syncs, which only a save is worth waiting for. */
static void checkpoint_on_close(bool wanted)
{
    if (connection && !on_worker)
        sqlite3_db_config(connection, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, !wanted, NULL);
}

struct dbfault db_heed(struct dbfault fault)
{
    if (dbfault_is_lasting(fault)) {
        hindrance = fault;
        checkpoint_on_close(false);
    }
    return fault;
}

static void note_status(int status)
{
    if (status != SQLITE_OK)
        note(db_heed(dbfault_of(connection, status)));
}

static bool has_moved(void)
{
    int moved = 0;
    sqlite3_file_control(connection, "main", SQLITE_FCNTL_HAS_MOVED, &moved);
    return moved;
}

static void note_replacement(void)
{
    replaced = true;
    note(dbfault_other("it was restored or moved meanwhile; try again"));
    if (!on_worker)
        peers_poke_self();
}

static bool may_read(void)
{
    if (!connection) {
        note(hindrance);
        return false;
    }
    /* SQLite would take the new file's rollback journal for the old one's, and play it back. */
    if (!depth && home_is_shared() && has_moved()) {
        note_replacement();
        return false;
    }
    return true;
}

static bool writes(struct query query)
{
    return query.statement && !sqlite3_stmt_readonly(query.statement);
}

static struct query start(const char *sql, va_list values)
{
    struct query query = {0};
    if (may_read())
        note_status(statements_take(&statements, connection, sql, values, &query.statement));
    /* SQLite may have ended a failed transaction itself; nothing more of it may be written. */
    if (depth && *failure.text && writes(query))
        db_finish(&query);
    return query;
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
    note_status(statements_return(&statements, query->statement));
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

size_t db_length(const struct query *query, int column)
{
    return (size_t)sqlite3_column_bytes(query->statement, column);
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
        note(dbfault_other("a row in it is damaged"));
    return json;
}

int64_t db_run(const char *sql, ...)
{
    va_list values, again;
    va_start(values, sql);
    va_copy(again, values);
    struct query query = start(sql, values);
    /* Every write needs the checks of db_begin, which may open the store anew. */
    bool alone = !depth && writes(query);
    if (alone) {
        db_finish(&query);
        db_begin(DB_QUICK);
        query = start(sql, again);
    }
    va_end(again);
    va_end(values);
    int64_t result = db_row(&query) ? db_int(&query, 0) : 0;
    db_finish(&query);
    if (!alone || db_commit(NULL))
        return result;
    if (!*trouble.text)
        db_note_trouble(failure.text);
    return 0;
}

int64_t db_insert(const char *sql, ...)
{
    db_begin(DB_QUICK);
    va_list values;
    va_start(values, sql);
    struct query query = start(sql, values);
    va_end(values);
    db_row(&query);
    if (db_commit(NULL))
        return sqlite3_last_insert_rowid(connection);
    if (!depth && !*trouble.text)
        db_note_trouble(failure.text);
    return 0;
}

void db_release(void)
{
    if (connection)
        sqlite3_db_release_memory(connection);
}

size_t db_bytes(const char *table, const char *column, int64_t rowid)
{
    sqlite3_blob *blob = NULL;
    if (may_read())
        sqlite3_blob_open(connection, "main", table, column, rowid, 0, &blob);
    size_t bytes = blob ? (size_t)sqlite3_blob_bytes(blob) : 0;
    sqlite3_blob_close(blob);
    return bytes;
}

int64_t db_state(const char *key)
{
    return db_run("SELECT value FROM state WHERE key = ?", DB_TEXT(key));
}

static void disconnect(void)
{
    statements_drop(&statements);
    dbfile_close(&connection);
}

void db_close(void)
{
    backlog_flush();
    errand_wait();
    disconnect();
}

void db_join(struct dbfault known)
{
    on_worker = true;
    syncing = DB_DURABLE;
    hindrance = known.kind ? known : connection_join(path, &connection);
    if (connection)
        upkeep_fold_after(connection, WAL_PAGES);
}

struct dbfault db_part(void)
{
    disconnect();
    return hindrance;
}

static void tend_log(void)
{
    if (!connection || hindrance.kind)
        return;
    upkeep_fold_every(connection, bursts ? BURST_PAGES : WAL_PAGES);
    if (bursts)
        checkpoint_on_close(true);
}

void db_expect_bursts(void)
{
    bursts = true;
    tend_log();
    upkeep_check_ahead();
}

static void open_anew(void)
{
    db_close();
    hindrance = connection_open(path, &connection);
    tend_log();
    syncing = DB_DURABLE; /* SQLite's default */
    checked = false;
    openings++;
}

/* Whatever kept it from being written may have passed. */
static void try_again(void)
{
    if (on_worker || statements.held.count ||
        (connection && (!hindrance.kind || dbfault_is_lasting(hindrance))))
        return;
    replaced = replaced || !connection || has_moved();
    open_anew();
}

static void set_syncing(enum durability durability)
{
    /* With a rollback journal, a power cut during anything less could corrupt the store. */
    if (durability == syncing || home_is_shared())
        return;
    note(dbfile_run(connection, durability == DB_DURABLE ? "PRAGMA synchronous=FULL"
                                                         : "PRAGMA synchronous=NORMAL"));
    syncing = *failure.text ? syncing : durability;
}

/* Damage in a page that a save does not read would otherwise go unseen, and be written around. */
void db_check_once(void)
{
    if (checked || !connection)
        return;
    if (dbfile_size(path, "") <= CHECKED_BYTES)
        note(db_heed(dbfile_verify(connection, false)));
    checked = !hindrance.kind;
}

bool db_check_is_slow(void)
{
    int64_t size = checked || hindrance.kind ? 0 : dbfile_size(path, "");
    return size > CHECKED_BYTES / 8 && size <= CHECKED_BYTES;
}

struct dbfault db_hindrance(void)
{
    const char *rival = hindrance.kind || on_worker ? NULL : peers_out_of_reach();
    return rival ? dbfault_other("levi is open on %s, or just was, and no lock of its shows here; "
                                 "close it, or wait a minute",
                                 rival)
                 : hindrance;
}

/* After a longer gap between two looks, it may be another lock. */
static bool was_just_locked(void)
{
    enum { GAP_MS = 3000 };
    return locked_until && loop_now() - locked_until < GAP_MS;
}

static bool is_out_of_patience(void)
{
    return was_just_locked() && locked_until - locked_since > CONNECTION_BUSY_MS;
}

bool db_is_locked(void)
{
    if (!connection || hindrance.kind || replaced || (home_is_shared() && has_moved()))
        return false;
    sqlite3_busy_timeout(connection, 0);
    int status = sqlite3_exec(connection, "BEGIN IMMEDIATE; ROLLBACK", NULL, NULL, NULL);
    sqlite3_busy_timeout(connection, CONNECTION_BUSY_MS);
    bool locked = (status & 0xff) == SQLITE_BUSY;
    if (locked && !was_just_locked())
        locked_since = loop_now();
    locked_until = locked ? loop_now() : 0;
    return locked && !is_out_of_patience();
}

bool db_in_transaction(void)
{
    return depth;
}

static void take_lock(enum durability durability)
{
    bool hopeless = durability == DB_QUICK && !on_worker && is_out_of_patience();
    if (hopeless)
        sqlite3_busy_timeout(connection, 0);
    db_run("BEGIN IMMEDIATE");
    if (hopeless)
        sqlite3_busy_timeout(connection, CONNECTION_BUSY_MS);
}

void db_begin(enum durability durability)
{
    if (!depth && !on_worker)
        backlog_flush();
    if (depth++)
        return;
    *failure.text = '\0';
    try_again();
    if (connection && (replaced || has_moved()))
        note_replacement();
    else
        note(db_hindrance());
    if (*failure.text)
        return;
    set_syncing(durability);
    if (durability == DB_DURABLE)
        db_check_once();
    take_lock(durability);
    note(db_heed(dbfault_of_format(db_run("PRAGMA user_version"))));
    /* This process would otherwise write by ids that now belong to other rows. */
    if (db_state(DB_LINEAGE) != lineage && !*failure.text)
        note_replacement();
    if (durability == DB_DURABLE && !*failure.text)
        checkpoint_on_close(true);
}

bool db_commit(struct error *err)
{
    endings++;
    if (depth == 1 && !*failure.text)
        db_run("COMMIT");
    if (depth == 1 && connection && !sqlite3_get_autocommit(connection))
        db_run("ROLLBACK");
    depth--;
    return !*failure.text || fail(err, "%s", failure.text);
}

bool db_end(bool ok, struct error *err)
{
    /* A check that failed after the store did is a symptom, not the cause. */
    if (ok || *failure.text)
        return db_commit(err);
    note(dbfault_other("the change was abandoned"));
    db_commit(NULL);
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
    if (noted && *trouble.text)
        noted();
}

const char *db_trouble(void)
{
    static _Thread_local struct error taken;
    if (!*trouble.text)
        return NULL;
    taken = trouble;
    *trouble.text = '\0';
    return taken.text;
}

bool db_verify(struct error *err)
{
    return dbfault_explain(db_heed(dbfile_verify(connection, true)), path, err);
}

bool db_writable(struct error *err)
{
    return dbfault_explain(hindrance, path, err);
}

sqlite3 *db_connection(void)
{
    return connection;
}

int64_t db_openings(void)
{
    return openings;
}

int64_t db_changes(void)
{
    static int64_t changes, last_sum, last_opening;
    int64_t sum =
        connection ? db_run("PRAGMA data_version") + sqlite3_total_changes64(connection) + endings
                   : 0;
    /* Each connection counts from the start, so the sums of two cannot be compared. */
    changes += sum != last_sum || openings != last_opening;
    last_sum = sum;
    last_opening = openings;
    return changes;
}

bool db_replaced(void)
{
    try_again();
    if (!connection)
        return false;
    replaced = replaced || has_moved();
    if (!replaced) {
        int64_t now = db_state(DB_LINEAGE);
        replaced = now != lineage && (now || db_well());
    }
    return replaced;
}

bool db_reopen(struct error *err)
{
    open_anew();
    if (!connection)
        return db_writable(err);
    *trouble.text = '\0';
    lineage = db_state(DB_LINEAGE);
    const char *problem = db_trouble();
    replaced = problem;
    if (problem || lineage != DB_MOVED)
        return !problem || fail(err, "%s", problem);
    AUTO_QUERY struct query query =
        db_query("SELECT value FROM state WHERE key = '" DB_MOVED_TO "'");
    hindrance = (struct dbfault){DBFAULT_MOVED};
    snprintf(hindrance.reason, sizeof hindrance.reason, "has moved to %s",
             db_row(&query) ? db_text(&query, 0) : "another folder");
    return db_writable(err);
}

bool db_is_moved(void)
{
    return hindrance.kind == DBFAULT_MOVED;
}

bool db_open(struct error *err)
{
    errand_wait();
    if (!home_find(err))
        return false;
    free(path);
    path = home_path(DB_FILE);
    return db_reopen(err);
}
