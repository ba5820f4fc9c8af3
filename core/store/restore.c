/* The part of backup.h that puts a backup in the store's place. */
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "core/base/id.h"
#include "core/store/backup.h"
#include "core/store/connection.h"
#include "core/store/db.h"
#include "core/store/home.h"
#include "core/store/peers.h"
#include "core/store/sandboxes.h"
#include "core/store/snapshot.h"

/*
 * Unsaved work is in no backup, so it comes along, in place of any older state of it. A draft's
 * base may be gone, or be another body under the same number, so it takes that body with it.
 */
static const char *const carried[][2] = {
    {"SELECT key FROM journal", "DELETE FROM journal WHERE key = ?"},
    {"SELECT key, owner, journal.time, CASE WHEN body IS NULL THEN data"
     " ELSE json_set(data, '$.base', -1, '$.was', json(body)) END FROM journal LEFT JOIN revisions"
     " ON document = json_extract(data, '$.id') AND revision = json_extract(data, '$.base')"
     " WHERE json_valid(data)",
     "INSERT INTO journal VALUES(?, ?, ?, ?)"},
};

static struct dbfault carry_rows(sqlite3 *from, const char *read, sqlite3 *to, const char *write)
{
    sqlite3_stmt *rows = NULL, *put = NULL;
    struct dbfault fault = dbfault_of(from, sqlite3_prepare_v2(from, read, -1, &rows, NULL));
    if (!fault.kind)
        fault = dbfault_of(to, sqlite3_prepare_v2(to, write, -1, &put, NULL));
    while (!fault.kind && sqlite3_step(rows) == SQLITE_ROW) {
        for (int i = 0; i < sqlite3_column_count(rows); i++)
            sqlite3_bind_value(put, i + 1, sqlite3_column_value(rows, i));
        sqlite3_step(put);
        fault = dbfault_of(to, sqlite3_reset(put));
    }
    sqlite3_finalize(put);
    int status = sqlite3_finalize(rows);
    return fault.kind ? fault : dbfault_of(from, status);
}

/* All of it or none, since the source may break off. */
static struct dbfault carry_journal(sqlite3 *from, sqlite3 *to)
{
    struct dbfault fault = dbfile_run(to, "PRAGMA journal_mode=MEMORY; BEGIN");
    for (size_t i = 0; !fault.kind && i < COUNT(carried); i++)
        fault = carry_rows(from, carried[i][0], to, carried[i][1]);
    struct dbfault ending = dbfile_run(to, fault.kind ? "ROLLBACK" : "COMMIT");
    return fault.kind ? fault : ending;
}

/* A key that was revoked since the backup may be in the wrong hands. Only this store can tell. */
static struct dbfault carry_keys(sqlite3 *from, sqlite3 *to)
{
    return carry_rows(from, "SELECT id, app NOT NULL FROM app_keys", to,
                      "INSERT INTO known_keys VALUES(?, ?)");
}

/* A restore is also the way back from a purge by mistake, so these are only counted. */
static struct dbfault count_purges(sqlite3 *from, sqlite3 *staged, int64_t *count)
{
    struct dbfault fault = carry_rows(from, "SELECT space, key, time FROM tombstones", staged,
                                      "INSERT INTO purges VALUES(?, ?, ?)");
    return fault.kind
               ? fault
               : dbfile_number(staged,
                               "SELECT count(*) FROM purges p WHERE (space, key, time) NOT IN"
                               " (SELECT space, key, time FROM tombstones) AND EXISTS(SELECT 1"
                               " FROM memories WHERE space = p.space AND time <= p.time)",
                               count);
}

#define UNKNOWN_KEYS " FROM app_keys WHERE app NOT NULL AND id NOT IN (SELECT id FROM known_keys)"

/* A key newer than the backup leaves a row that opens nothing, so an undo still knows it. */
static struct dbfault settle_keys(sqlite3 *staged, struct restoration *restoration)
{
    struct dbfault fault = dbfile_run(
        staged, "INSERT OR REPLACE INTO app_keys(id) SELECT id FROM known_keys WHERE NOT stands;"
                "INSERT OR IGNORE INTO app_keys(id, app) SELECT id, '' FROM known_keys");
    if (fault.kind || restoration->trusts_keys)
        return fault;
    fault = dbfile_number(staged, "SELECT count(hash)" UNKNOWN_KEYS, &restoration->keys_left_out);
    return fault.kind ? fault : dbfile_run(staged, "DELETE" UNKNOWN_KEYS);
}

static struct dbfault read_backup(const char *path, sqlite3 **db)
{
    struct stat info;
    if (stat(path, &info) != 0 || access(path, R_OK) != 0)
        return dbfault_other("%s", strerror(errno));
    if (!S_ISREG(info.st_mode))
        return dbfault_other("it is not a regular file");
    if (snapshot_is_store(path))
        return dbfault_other("it is part of the store itself");
    int64_t format = 0;
    struct dbfault fault = dbfile_peek(path, db);
    if (!fault.kind)
        fault = dbfile_judge(*db, &format);
    if (fault.kind == DBFAULT_DAMAGED)
        return dbfault_other("it is damaged, or is not a levi backup");
    return fault.kind || format ? fault : dbfault_other("it is empty");
}

/* The file itself is never written, and cannot change between the check and the restore. */
static struct dbfault stage(const char *path, const char *store, struct snapshot *staged)
{
    AUTO_DBFILE sqlite3 *backup = NULL;
    struct dbfault fault = read_backup(path, &backup);
    if (!fault.kind && !home_make(""))
        fault = dbfault_of_errno(errno);
    if (!fault.kind)
        fault = snapshot_take(staged, backup, store);
    if (!fault.kind)
        fault = connection_migrate(staged->db);
    return fault.kind ? fault
                      : dbfile_run(staged->db, "INSERT OR REPLACE INTO state"
                                               " VALUES('" DB_LINEAGE "', random() | 1);"
                                               "CREATE TEMP TABLE known_keys(id, stands);"
                                               "CREATE TEMP TABLE purges(space, key, time)");
}

static char *name_for_keeping(void)
{
    char when[32], id[ID_SIZE];
    struct tm now;
    strftime(when, sizeof when, "%Y%m%d-%H%M%S", localtime_r(&(time_t){time(NULL)}, &now));
    id_new(id);
    AUTO_FREE char *name = xformat("before-restore-%s-%.6s.db", when, id);
    return home_path(name);
}

static struct dbfault keep_copy(sqlite3 *current, const char *store, char **kept)
{
    int64_t used = 0;
    struct dbfault fault = dbfile_number(current, "SELECT 1 FROM revisions LIMIT 1", &used);
    if (fault.kind || !used)
        return fault;
    AUTO_SNAPSHOT struct snapshot copy = {0};
    AUTO_FREE char *path = name_for_keeping();
    fault = snapshot_take(&copy, current, store);
    if (!fault.kind)
        fault = snapshot_publish(&copy, path);
    xreplace(kept, fault.kind ? NULL : path);
    return fault;
}

/*
 * In place, so that every connection sees it as one commit. The write lock is held from before the
 * copy is kept, so that no save is in neither.
 */
static struct dbfault overwrite(sqlite3 *db, const char *store, sqlite3 *staged,
                                struct restoration *restoration)
{
    AUTO_DBFILE sqlite3 *beside = NULL;
    sqlite3_backup *backup = NULL;
    struct dbfault fault;
    if (home_is_shared()) {
        fault = dbfile_run(db, "BEGIN EXCLUSIVE; PRAGMA locking_mode=EXCLUSIVE; COMMIT");
    } else {
        /* A step of no pages takes the lock. From then on `db` cannot be read, but a WAL can. */
        backup = sqlite3_backup_init(db, "main", staged, "main");
        fault = dbfault_of(db, backup ? sqlite3_backup_step(backup, 0) : sqlite3_errcode(db));
        if (!fault.kind)
            fault = dbfile_open(store, &beside);
        sqlite3_busy_timeout(beside ? beside : db, CONNECTION_BUSY_MS);
    }
    if (!fault.kind)
        fault = keep_copy(beside ? beside : db, store, &restoration->kept);
    if (!fault.kind)
        fault = carry_journal(beside ? beside : db, staged);
    if (!fault.kind)
        fault = carry_keys(beside ? beside : db, staged);
    if (!fault.kind)
        fault = settle_keys(staged, restoration);
    if (!fault.kind)
        fault = count_purges(beside ? beside : db, staged, &restoration->purges_undone);
    if (fault.kind) {
        sqlite3_backup_finish(backup);
        return fault;
    }
    sqlite3_db_config(db, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, false, NULL);
    return snapshot_pour(backup ? backup : sqlite3_backup_init(db, "main", staged, "main"), db);
}

static bool move(const char *from, const char *to, const char *suffix)
{
    AUTO_FREE char *old = xformat("%s%s", from, suffix);
    AUTO_FREE char *new = xformat("%s%s", to, suffix);
    return rename(old, new) == 0 || errno == ENOENT;
}

/* What cannot be read cannot be copied, so it is moved aside, byte for byte, with its journals. */
static struct dbfault displace(const char *store, struct snapshot *staged,
                               struct restoration *restoration)
{
    sqlite3 *wreck = NULL;
    int64_t format = 0;
    if (!dbfile_peek(store, &wreck).kind && !dbfile_judge(wreck, &format).kind) {
        carry_journal(wreck, staged->db);
        carry_keys(wreck, staged->db);
    }
    dbfile_close(&wreck);
    struct dbfault fault = settle_keys(staged->db, restoration);
    if (fault.kind)
        return fault;

    AUTO_FREE char *path = name_for_keeping();
    /* With a link there is no moment without a store, in which a start would make a new one. */
    if (link(store, path) != 0 && rename(store, path) != 0)
        return dbfault_of_errno(errno);
    xreplace(&restoration->kept, path);
    if (!move(store, path, "-wal") || !move(store, path, "-shm") || !move(store, path, "-journal"))
        return dbfault_of_errno(errno);
    return snapshot_publish(staged, store);
}

static struct dbfault install(const char *store, struct snapshot *staged,
                              struct restoration *restoration)
{
    AUTO_DBFILE sqlite3 *db = NULL;
    struct dbfault fault = connection_open(store, &db);
    const char *rival = peers_out_of_reach();
    if (rival)
        return dbfault_other("levi is open on %s; close it first", rival);
    if (!fault.kind)
        fault = overwrite(db, store, staged->db, restoration);
    dbfile_close(&db);
    return dbfault_is_lasting(fault) && !restoration->kept ? displace(store, staged, restoration)
                                                           : fault;
}

bool backup_restore(const char *path, struct restoration *restoration, struct error *err)
{
    if (!home_find(err))
        return false;
    AUTO_FREE char *store = home_path(DB_FILE);
    AUTO_SNAPSHOT struct snapshot staged = {0};
    struct dbfault fault = stage(path, store, &staged);
    if (!fault.kind)
        fault = sandboxes_unpack(staged.db, &restoration->sandboxes_left);
    if (fault.kind)
        return fail(err, "cannot restore %s: %s%s; nothing was changed", path,
                    dbfault_is_lasting(fault) ? "it " : "", fault.reason);
    if (!dbfault_explain(install(store, &staged, restoration), store, err))
        return fail_in(err, "cannot restore %s", path);
    peers_poke();
    return true;
}
