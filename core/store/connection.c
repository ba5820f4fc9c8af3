#include "core/store/connection.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "core/loop/loop.h"
#include "core/store/home.h"
#include "core/store/migrations.h"

/* They keep the WAL, which each start reads, short. A restore needs every store to have the same.
 */
#define SMALL_PAGES "PRAGMA page_size=2048;"

static struct dbfault inspect(const char *path, struct dbheader *header)
{
    int fd = open(path, O_RDWR | O_CLOEXEC);
    bool missing = fd < 0 && errno == ENOENT;
    /* SQLite would create it world-readable. Its journals copy this mode. */
    if (missing && home_make(""))
        fd = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    if (fd < 0)
        return dbfault_of_errno(errno);
    *header = (struct dbheader){.empty = true};
    struct dbfault fault = missing ? (struct dbfault){0} : dbfile_header(fd, path, header);
    home_survey(fd);
    close(fd);
    return fault;
}

/* A WAL's index is in memory that two hosts cannot share, so a shared store must not have one. */
static struct dbfault change_journal(const char *path)
{
    AUTO_DBFILE sqlite3 *db = NULL;
    int64_t format = 0;
    struct dbfault fault = dbfile_open(path, &db);
    /* This way the old WAL is read without that index, and only if nobody else has it open. */
    if (!fault.kind && home_is_shared())
        fault = dbfile_run(db, "PRAGMA locking_mode=EXCLUSIVE");
    if (!fault.kind)
        fault = dbfile_judge(db, &format);
    if (!fault.kind && format)
        fault = dbfile_verify(db, false);
    if (!fault.kind)
        fault = dbfile_run(db, home_is_shared() ? "PRAGMA journal_mode=DELETE"
                                                : SMALL_PAGES "PRAGMA journal_mode=WAL");
    return fault;
}

/* Changing the journal ignores the busy timeout, and starts can race. */
static struct dbfault prepare_file(const char *path)
{
    for (int64_t since = loop_now();; sqlite3_sleep(1 + getpid() % 16)) {
        struct dbheader header = {0};
        struct dbfault fault = inspect(path, &header);
        if (!fault.kind && header.wal == home_is_shared())
            fault = change_journal(path);
        if (fault.kind != DBFAULT_BUSY)
            return fault;
        if (loop_now() - since > CONNECTION_BUSY_MS)
            return home_is_shared()
                       ? dbfault_other("it must change its journal to be shared, so "
                                       "close every levi that has it open, on any host")
                       : fault;
    }
}

struct dbfault connection_migrate(sqlite3 *db)
{
    int64_t format = 0;
    struct dbfault fault = dbfile_run(db, "BEGIN IMMEDIATE");
    if (!fault.kind)
        fault = dbfile_judge(db, &format);
    for (; !fault.kind && format < migrations.count; format++) {
        AUTO_FREE char *sql =
            xformat("%s; PRAGMA user_version=%d; PRAGMA application_id=%d",
                    migrations.steps[format], (int)format + 1, DBFILE_APPLICATION);
        fault = dbfile_run(db, sql);
    }
    return fault.kind ? fault : dbfile_run(db, "COMMIT");
}

/* A rollback journal stays, emptied, since another host may have cached that there is none. */
static struct dbfault open_judged(const char *path, sqlite3 **db, int64_t *format)
{
    struct dbfault fault = dbfile_open(path, db);
    if (fault.kind)
        return fault;
    sqlite3_busy_timeout(*db, CONNECTION_BUSY_MS);
    fault = dbfile_judge(*db, format);
    return fault.kind
               ? fault
               : dbfile_run(*db, home_is_shared()
                                     ? SMALL_PAGES
                                     "PRAGMA foreign_keys=ON; PRAGMA journal_mode=TRUNCATE"
                                     : "PRAGMA foreign_keys=ON; PRAGMA journal_size_limit=0");
}

static struct dbfault open_to_write(const char *path, sqlite3 **db)
{
    int64_t format = 0;
    struct dbfault fault = prepare_file(path);
    if (!fault.kind)
        fault = open_judged(path, db, &format);
    return fault.kind || format == migrations.count ? fault : connection_migrate(*db);
}

struct dbfault connection_join(const char *path, sqlite3 **db)
{
    struct dbfault fault = open_judged(path, db, &(int64_t){0});
    if (fault.kind)
        dbfile_close(db);
    return fault;
}

struct dbfault connection_open(const char *path, sqlite3 **db)
{
    struct dbfault fault = open_to_write(path, db);
    if (fault.kind)
        dbfile_close(db);
    /* When SQLite cannot create a file, it tries to read it, and reports that there is none. */
    AUTO_FREE char *folder = fault.kind == DBFAULT_OTHER ? home_path("") : NULL;
    if (folder && access(folder, W_OK) != 0)
        fault = dbfault_of_errno(errno);
    if (fault.kind != DBFAULT_NO_ROOM && fault.kind != DBFAULT_READ_ONLY)
        return fault;
    int64_t format = 0;
    struct dbfault reading = dbfile_peek(path, db);
    if (!reading.kind)
        reading = dbfile_judge(*db, &format);
    if (reading.kind || format != migrations.count)
        dbfile_close(db);
    return dbfault_is_lasting(reading) ? reading : fault;
}
