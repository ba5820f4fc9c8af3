#include "core/store/snapshot.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/base/file.h"
#include "core/base/text.h"
#include "core/store/db.h"
#include "core/store/home.h"

struct dbfault snapshot_pour(sqlite3_backup *backup, sqlite3 *into)
{
    int status = backup ? sqlite3_backup_step(backup, -1) : sqlite3_errcode(into);
    struct dbfault fault = dbfault_of(into, status);
    sqlite3_backup_finish(backup);
    return fault;
}

static struct dbfault open_copy(struct snapshot *snapshot)
{
    struct dbfault fault = dbfile_open(snapshot->path, &snapshot->db);
    /* Until it is published, nothing depends on it. */
    return fault.kind ? fault
                      : dbfile_run(snapshot->db, "PRAGMA journal_mode=OFF; PRAGMA synchronous=OFF");
}

struct dbfault snapshot_take(struct snapshot *snapshot, sqlite3 *source, const char *near)
{
    AUTO_FREE char *path = xformat("%s.partial-XXXXXX", near);
    int fd = mkstemp(path);
    if (fd < 0)
        return dbfault_of_errno(errno);
    snapshot->path = xstrdup(path);
    struct dbfault fault = open_copy(snapshot);
    if (!fault.kind)
        fault =
            snapshot_pour(sqlite3_backup_init(snapshot->db, "main", source, "main"), snapshot->db);
    dbfile_close(&snapshot->db);
    /* These two bytes of the header, copied with the rest, would ask for a WAL. */
    if (!fault.kind && pwrite(fd, "\1\1", 2, 18) != 2)
        fault = dbfault_of_errno(errno);
    close(fd);
    if (!fault.kind)
        fault = open_copy(snapshot);
    return fault.kind ? fault : dbfile_verify(snapshot->db, true);
}

struct dbfault snapshot_publish(struct snapshot *snapshot, const char *path)
{
    dbfile_close(&snapshot->db);
    int fd = open(snapshot->path, O_RDWR | O_CLOEXEC);
    bool ok =
        fd >= 0 && fsync(fd) == 0 && rename(snapshot->path, path) == 0 && file_sync_name(path);
    struct dbfault fault = ok ? (struct dbfault){0} : dbfault_of_errno(errno);
    if (fd >= 0)
        close(fd);
    return fault;
}

void snapshot_drop(struct snapshot *snapshot)
{
    dbfile_close(&snapshot->db);
    if (snapshot->path)
        unlink(snapshot->path);
    xreplace(&snapshot->path, NULL);
}

static bool same_file(const char *a, const char *b)
{
    struct stat x, y;
    return stat(a, &x) == 0 && stat(b, &y) == 0 && x.st_dev == y.st_dev && x.st_ino == y.st_ino;
}

bool snapshot_is_store(const char *path)
{
    static const char *const names[] = {
        DB_FILE, DB_FILE "-wal", DB_FILE "-shm", DB_FILE "-journal", "shared", HOME_AUTHENTICATOR};
    const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path;
    AUTO_FREE char *folder = xformat("%.*s.", (int)(name - path), path);
    AUTO_FREE char *home = home_path(".");
    for (size_t i = 0; i < COUNT(names); i++) {
        AUTO_FREE char *own = home_path(names[i]);
        if (same_file(path, own) || (text_same(name, names[i]) && same_file(folder, home)))
            return true;
    }
    return false;
}
