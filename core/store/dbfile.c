#include "core/store/dbfile.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/base/buf.h"
#include "core/store/migrations.h"

static const struct dbfault none, damaged = {DBFAULT_DAMAGED, "is damaged"},
                                  foreign = {DBFAULT_FOREIGN, "is not a levi store"};

struct dbfault dbfault_other(const char *format, ...)
{
    struct dbfault fault = {DBFAULT_OTHER};
    va_list args;
    va_start(args, format);
    vsnprintf(fault.reason, sizeof fault.reason, format, args);
    va_end(args);
    return fault;
}

struct dbfault dbfault_of_errno(int number)
{
    switch (number) {
    case ENOSPC:
        return (struct dbfault){DBFAULT_NO_ROOM, "the disk is full"};
    case EDQUOT:
        return (struct dbfault){DBFAULT_NO_ROOM, "your disk quota is used up"};
    case EFBIG:
        return (struct dbfault){DBFAULT_NO_ROOM, "the limit on file size (ulimit -f) is reached"};
    case EROFS:
        return (struct dbfault){DBFAULT_READ_ONLY, "the filesystem is read-only"};
    case EACCES:
    case EPERM:
        return (struct dbfault){DBFAULT_READ_ONLY, "the folder or file is read-only"};
    default:
        return dbfault_other("%s", strerror(number));
    }
}

struct dbfault dbfault_of(sqlite3 *db, int status)
{
    /* SQLite calls most failures of the system an I/O error, and keeps the cause of only some. */
    int cause = errno;
    switch (status & 0xff) {
    case SQLITE_OK:
    case SQLITE_ROW:
    case SQLITE_DONE:
        return none;
    case SQLITE_CORRUPT:
    case SQLITE_NOTADB:
        return damaged;
    case SQLITE_FULL:
        return dbfault_of_errno(ENOSPC);
    case SQLITE_READONLY:
        return dbfault_of_errno(EACCES);
    case SQLITE_BUSY:
        return (struct dbfault){DBFAULT_BUSY, "another process is keeping it locked"};
    case SQLITE_IOERR:
    case SQLITE_CANTOPEN:
        return cause ? dbfault_of_errno(cause) : dbfault_other("%s", sqlite3_errstr(status));
    default:
        return dbfault_other("%s", sqlite3_errmsg(db));
    }
}

struct dbfault dbfault_of_format(int64_t format)
{
    if (format <= migrations.count)
        return format < 0 ? foreign : none;
    struct dbfault fault = {DBFAULT_NEWER};
    snprintf(fault.reason, sizeof fault.reason,
             "is from a newer levi (format %d; this one reads up to %d)", (int)format,
             migrations.count);
    return fault;
}

bool dbfault_explain(struct dbfault fault, const char *path, struct error *err)
{
    static const char *const remedies[] = {
        [DBFAULT_DAMAGED] = "run `levi restore FILE` on a backup, or move its folder away",
        [DBFAULT_NEWER] = "upgrade levi, or set LEVI_HOME to another folder",
        [DBFAULT_FOREIGN] = "move it away, or set LEVI_HOME to another folder",
        [DBFAULT_MOVED] = "set LEVI_HOME to that folder",
        [DBFAULT_NO_ROOM] = "make room and try again",
        [DBFAULT_READ_ONLY] = "make it writable and try again",
    };
    if (dbfault_is_lasting(fault))
        return fail(err, "%s %s, and was left as it is; %s", path, fault.reason,
                    remedies[fault.kind]);
    if (fault.kind == DBFAULT_NO_ROOM || fault.kind == DBFAULT_READ_ONLY)
        return fail(err, "%s, so %s cannot be written; %s", fault.reason, path,
                    remedies[fault.kind]);
    return !fault.kind || fail(err, "cannot use the store %s: %s", path, fault.reason);
}

int64_t dbfile_size(const char *path, const char *suffix)
{
    AUTO_FREE char *name = xformat("%s%s", path, suffix);
    struct stat info;
    return stat(name, &info) == 0 ? info.st_size : -1;
}

static int32_t big_endian(const unsigned char *at)
{
    return (int32_t)((uint32_t)at[0] << 24 | (uint32_t)at[1] << 16 | (uint32_t)at[2] << 8 | at[3]);
}

struct dbfault dbfile_header(int fd, const char *path, struct dbheader *header)
{
    enum { WRITE_VERSION = 18, USER_VERSION = 60, APPLICATION_ID = 68, SIZE = 100 };
    static const char magic[] = "SQLite format 3";
    unsigned char bytes[SIZE] = {0};
    ssize_t got = pread(fd, bytes, sizeof bytes, 0);
    if (got < 0)
        return dbfault_of_errno(errno);
    *header = (struct dbheader){!got, big_endian(bytes + APPLICATION_ID) == DBFILE_APPLICATION,
                                bytes[WRITE_VERSION] == 2, big_endian(bytes + USER_VERSION)};
    if (got == SIZE && memcmp(bytes, magic, sizeof magic) == 0)
        return none;
    /* SQLite would delete the WAL of an emptied file. A first start may have just filled both. */
    if (!got)
        return dbfile_size(path, "-wal") > 0 && dbfile_size(path, "") == 0 ? damaged : none;
    /* A write that the power cut short is for SQLite to roll back. */
    return dbfile_size(path, "-journal") > 0 ? none : damaged;
}

static void carry_on(int number)
{
}

static void configure_once(void)
{
    static bool configured;
    if (configured)
        return;
    configured = true;
    /* Otherwise SQLite touches 87 kB of pages up front, and takes a mutex to allocate. */
    sqlite3_config(SQLITE_CONFIG_PAGECACHE, NULL, 0, 0);
    sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);
    /* A write past `ulimit -f` must fail, not kill. Children would inherit SIG_IGN. */
    sigaction(SIGXFSZ, &(struct sigaction){.sa_handler = carry_on, .sa_flags = SA_RESTART}, NULL);
}

static struct dbfault open_as(const char *path, const char *query, int flags, sqlite3 **db)
{
    configure_once();
    AUTO_BUF struct buf uri = {0};
    buf_put(&uri, *path == '/' ? "file://" : "file:./");
    for (; *path; path++)
        if (strchr("%?#", *path))
            buf_format(&uri, "%%%02x", *path);
        else
            buf_char(&uri, *path);
    buf_put(&uri, query);
    int status = sqlite3_open_v2(uri.data, db, flags | SQLITE_OPEN_URI | SQLITE_OPEN_NOMUTEX, NULL);
    struct dbfault fault = dbfault_of(*db, status);
    /* Closing would otherwise write to a file that nobody has judged yet. */
    if (*db)
        sqlite3_db_config(*db, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true, NULL);
    return fault;
}

struct dbfault dbfile_open(const char *path, sqlite3 **db)
{
    return open_as(path, "", SQLITE_OPEN_READWRITE, db);
}

struct dbfault dbfile_peek(const char *path, sqlite3 **db)
{
    /* An immutable file's WAL is ignored. An exclusive one's is indexed in memory. */
    bool whole = dbfile_size(path, "-wal") <= 0 && dbfile_size(path, "-journal") <= 0;
    struct dbfault fault =
        open_as(path, whole ? "?immutable=1" : "?vfs=unix-none", SQLITE_OPEN_READONLY, db);
    return fault.kind ? fault : dbfile_run(*db, "PRAGMA locking_mode=EXCLUSIVE");
}

void dbfile_close(sqlite3 **db)
{
    sqlite3_close(*db);
    *db = NULL;
}

struct dbfault dbfile_run(sqlite3 *db, const char *sql)
{
    return dbfault_of(db, sqlite3_exec(db, sql, NULL, NULL, NULL));
}

static int keep_number(void *number, int count, char **values, char **names)
{
    *(int64_t *)number = values[0] ? strtoll(values[0], NULL, 10) : 0;
    return 0;
}

struct dbfault dbfile_number(sqlite3 *db, const char *sql, int64_t *number)
{
    *number = 0;
    return dbfault_of(db, sqlite3_exec(db, sql, keep_number, number, NULL));
}

struct dbfault dbfile_judge(sqlite3 *db, int64_t *format)
{
    int64_t application = 0, tables = 0;
    /* One snapshot, since a first start may be filling it. */
    dbfile_run(db, "SAVEPOINT judge");
    struct dbfault fault = dbfile_number(db, "PRAGMA user_version", format);
    if (!fault.kind)
        fault = dbfile_number(db, "PRAGMA application_id", &application);
    if (!fault.kind && !application)
        fault = dbfile_number(db, "SELECT count(*) FROM sqlite_master", &tables);
    dbfile_run(db, "RELEASE judge");
    if (fault.kind || (!*format && !application && !tables))
        return fault;
    return application == DBFILE_APPLICATION && *format ? dbfault_of_format(*format) : foreign;
}

struct dbfault dbfile_verify(sqlite3 *db, bool thorough)
{
    int64_t sound = 0;
    struct dbfault fault =
        dbfile_number(db,
                      thorough ? "SELECT integrity_check = 'ok' FROM pragma_integrity_check(1)"
                               : "SELECT quick_check = 'ok' FROM pragma_quick_check(1)",
                      &sound);
    return fault.kind || sound ? fault : damaged;
}
