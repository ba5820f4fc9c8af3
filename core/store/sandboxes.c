#define _GNU_SOURCE /* NOLINT: nftw */
#include "core/store/sandboxes.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <unistd.h>

#include "core/base/file.h"
#include "core/base/text.h"
#include "core/store/home.h"

enum { PIECE = 1 << 20, OPEN_FOLDERS = 32 };

/* A folder comes before what is in it. A file has a row for each piece, and a link its target. */
#define TABLE "CREATE TABLE sandbox_files(path TEXT NOT NULL, mode INT NOT NULL, bytes BLOB)"

static struct dbfault blame(const char *path)
{
    return dbfault_other("%s, for the sandbox's file %s", strerror(errno), path);
}

/* nftw passes no context. */
static struct {
    sqlite3_stmt *insert;
    size_t top_length;
    char *piece;
    struct dbfault fault;
} packing;

static bool put(const char *path, mode_t mode, ssize_t length)
{
    sqlite3_bind_text(packing.insert, 1, path + packing.top_length + 1, -1, SQLITE_STATIC);
    sqlite3_bind_int64(packing.insert, 2, mode);
    sqlite3_bind_blob(packing.insert, 3, packing.piece, (int)MAX(length, 0), SQLITE_STATIC);
    if (length >= 0)
        sqlite3_step(packing.insert);
    packing.fault =
        length < 0 ? blame(path)
                   : dbfault_of(sqlite3_db_handle(packing.insert), sqlite3_reset(packing.insert));
    return !packing.fault.kind;
}

static void pack_file(const char *path, mode_t mode)
{
    int fd = open(path, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    if (fd < 0) {
        if (errno != ENOENT)
            packing.fault = blame(path);
        return;
    }
    ssize_t got = read(fd, packing.piece, PIECE);
    while (put(path, mode, got) && (got = read(fd, packing.piece, PIECE)))
        continue;
    close(fd);
}

static int pack(const char *path, const struct stat *info, int kind, struct FTW *where)
{
    if (kind == FTW_DNR || (kind == FTW_NS && errno != ENOENT))
        packing.fault = blame(path);
    else if (kind == FTW_SL)
        put(path, info->st_mode, readlink(path, packing.piece, PIECE));
    else if (kind == FTW_D && where->level)
        put(path, info->st_mode, 0);
    else if (kind == FTW_F && S_ISREG(info->st_mode))
        pack_file(path, info->st_mode);
    return packing.fault.kind != DBFAULT_NONE;
}

struct dbfault sandboxes_pack(sqlite3 *copy)
{
    AUTO_FREE char *named = home_path(HOME_SANDBOXES);
    AUTO_FREE char *top = realpath(named, NULL);
    if (!top)
        return errno == ENOENT ? (struct dbfault){0} : blame(named);
    AUTO_FREE char *piece = xmalloc(PIECE);
    packing.piece = piece;
    packing.top_length = strlen(top);
    packing.fault = dbfile_run(copy, "BEGIN; DROP TABLE IF EXISTS sandbox_files; " TABLE);
    if (!packing.fault.kind)
        packing.fault =
            dbfault_of(copy, sqlite3_prepare_v2(copy, "INSERT INTO sandbox_files VALUES(?, ?, ?)",
                                                -1, &packing.insert, NULL));
    if (!packing.fault.kind && nftw(top, pack, OPEN_FOLDERS, FTW_PHYS) < 0)
        packing.fault = blame(top);
    sqlite3_finalize(packing.insert);
    packing.insert = NULL;
    return packing.fault.kind ? packing.fault : dbfile_run(copy, "COMMIT");
}

/* A backup may come from anyone, so no step of a path may be a link or `..`. */
static bool make_entry(const char *path, mode_t mode, const char *bytes, size_t length)
{
    AUTO_FREE char *above = xstrndup(path, (size_t)(strrchr(path, '/') - path));
    AUTO_FREE char *real = realpath(above, NULL);
    errno = EINVAL;
    if (!text_same(real, above))
        return false;
    if (S_ISDIR(mode))
        return mkdir(path, (mode & 0777) | S_IRWXU) == 0;
    if (S_ISLNK(mode)) {
        AUTO_FREE char *target = xstrndup(bytes, length);
        return symlink(target, path) == 0;
    }
    /* A read-only file may have more pieces to come. */
    struct stat info;
    if (lstat(path, &info) == 0 && S_ISREG(info.st_mode))
        chmod(path, 0600);
    int fd = open(path, O_WRONLY | O_CREAT | O_APPEND | O_NOFOLLOW | O_CLOEXEC, 0600);
    bool ok = fd >= 0 && file_write_fd(fd, bytes, length) && fchmod(fd, mode & 0777) == 0;
    if (fd >= 0)
        close(fd);
    return ok;
}

static int remove_entry(const char *path, const struct stat *info, int kind, struct FTW *where)
{
    remove(path);
    return 0;
}

typedef VEC(char *) names;

/* Makes the missing sandboxes in `stage`, and lists them. */
static struct dbfault extract(sqlite3 *copy, const char *top, const char *stage, names *made,
                              size_t *left)
{
    sqlite3_stmt *rows = NULL;
    struct dbfault fault = dbfault_of(
        copy,
        sqlite3_prepare_v2(
            copy,
            "SELECT ifnull(path, ''), mode, ifnull(bytes, '') FROM sandbox_files ORDER BY rowid",
            -1, &rows, NULL));
    bool wanted = false;
    while (!fault.kind && sqlite3_step(rows) == SQLITE_ROW) {
        const char *name = (const char *)sqlite3_column_text(rows, 0);
        const char *bytes = (const char *)sqlite3_column_text(rows, 2);
        mode_t mode = (mode_t)sqlite3_column_int64(rows, 1);
        AUTO_FREE char *path = xformat("%s/%s", stage, name);
        if (!strchr(name, '/')) {
            AUTO_FREE char *present = xformat("%s/%s", top, name);
            bool exists = lstat(present, &(struct stat){0}) == 0;
            *left += exists && S_ISDIR(mode);
            wanted = !exists && S_ISDIR(mode);
            if (wanted)
                VEC_PUSH(*made, xstrdup(name));
        }
        if (wanted && !make_entry(path, mode, bytes, (size_t)sqlite3_column_bytes(rows, 2)))
            fault = blame(name);
    }
    int status = sqlite3_finalize(rows);
    return fault.kind ? fault : dbfault_of(copy, status);
}

struct dbfault sandboxes_unpack(sqlite3 *copy, size_t *left)
{
    int64_t packed = 0;
    struct dbfault fault =
        dbfile_number(copy, "SELECT 1 FROM sqlite_master WHERE name = 'sandbox_files'", &packed);
    if (fault.kind || !packed)
        return fault;
    AUTO_FREE char *named = home_path(HOME_SANDBOXES);
    AUTO_FREE char *top = home_make(HOME_SANDBOXES) ? realpath(named, NULL) : NULL;
    AUTO_FREE char *stage = top ? xformat("%s/partial-XXXXXX", top) : NULL;
    if (!stage || !mkdtemp(stage))
        return dbfault_of_errno(errno);
    names made = {0};
    struct error err;
    file_batch_begin();
    fault = extract(copy, top, stage, &made, left);
    if (!file_batch_end(stage, &err) && !fault.kind)
        fault = dbfault_other("%s", err.text);
    VEC_EACH (name, made) {
        AUTO_FREE char *from = xformat("%s/%s", stage, *name), *to = xformat("%s/%s", top, *name);
        if (!fault.kind && (rename(from, to) != 0 || !file_sync_name(to)))
            fault = blame(*name);
        free(*name);
    }
    VEC_FREE(made);
    nftw(stage, remove_entry, OPEN_FOLDERS, FTW_PHYS | FTW_DEPTH);
    return fault.kind ? fault : dbfile_run(copy, "DROP TABLE sandbox_files; VACUUM");
}
