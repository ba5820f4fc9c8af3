/* Writing a backup. restore.c has the way back. */
#include "core/store/backup.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/base/text.h"
#include "core/store/db.h"
#include "core/store/db_parts.h"
#include "core/store/home.h"
#include "core/store/sandboxes.h"
#include "core/store/snapshot.h"

static bool is_backup(const char *path)
{
    struct dbheader header = {0};
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return false;
    dbfile_header(fd, path, &header);
    close(fd);
    /* Only its name tells a shared store from a backup. */
    const char *slash = strrchr(path, '/');
    return header.empty || (header.ours && !header.wal && !dbfault_of_format(header.format).kind &&
                            !text_same(slash ? slash + 1 : path, DB_FILE));
}

static bool may_replace(const char *path, bool force, struct error *err)
{
    struct stat info;
    if (snapshot_is_store(path))
        return fail(err, "it is part of the store itself; choose another name");
    /* SQLite would play either back into the new file. */
    if (dbfile_size(path, "-wal") > 0 || dbfile_size(path, "-journal") > 0)
        return fail(err, "it is a database with a journal beside it; choose another name");
    if (lstat(path, &info) != 0)
        return true;
    if (!S_ISREG(info.st_mode))
        return fail(err, "it is not a regular file");
    return force || is_backup(path) ||
           fail(err, "it exists, and is not a backup by this levi; use --force to overwrite it");
}

/* Opening would make a new store, and a copy of that would replace the backup of the lost one. */
static bool open_existing(struct error *err)
{
    if (!home_find(err))
        return false;
    AUTO_FREE char *store = home_path(DB_FILE);
    struct stat info;
    if (stat(store, &info) == 0 ? !info.st_size && dbfile_size(store, "-wal") <= 0
                                : errno == ENOENT)
        return fail(err, "there is no store at %s to back up; nothing was written", store);
    return db_open(err) || db_is_moved();
}

bool backup_write(const char *path, bool force, struct error *err)
{
    AUTO_FREE char *real = realpath(path, NULL);
    const char *target = real ? real : path;
    if (!*path || text_same(path, "-"))
        return fail(err, "a backup goes to a file; name one");
    if (!open_existing(err))
        return false;
    if (!may_replace(target, force, err))
        return fail_in(err, "cannot back up to %s", path);
    AUTO_SNAPSHOT struct snapshot snapshot = {0};
    struct dbfault fault = snapshot_take(&snapshot, db_connection(), target);
    if (!fault.kind)
        fault = sandboxes_pack(snapshot.db);
    if (!fault.kind)
        fault = snapshot_publish(&snapshot, target);
    AUTO_FREE char *store = home_path(DB_FILE);
    if (dbfault_is_lasting(fault))
        return dbfault_explain(fault, store, err);
    return !fault.kind || fail(err, "cannot back up to %s: %s", path, fault.reason);
}
