#include "core/projects/place.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

#include "core/base/file.h"
#include "core/base/text.h"
#include "core/projects/attributes.h"

#ifdef __APPLE__
#define st_ctim st_ctimespec
#endif

bool place_read(const struct place *place, size_t limit, struct buf *out, struct error *err)
{
    if (place->exists && S_ISDIR(place->info.st_mode))
        return fail(err, "%s is a folder; list_files shows what is in it",
                    *place->path ? place->path : "the project");
    if (place->exists && (size_t)place->info.st_size > limit)
        return fail(err, "%s is larger than the limit of %zu MiB", place->path, limit >> 20);
    int fd = place_open(place, err);
    if (fd < 0)
        return false;
    bool ok = file_read_fd(fd, limit, out, err) || fail_in(err, "%s", place->path);
    close(fd);
    return ok;
}

size_t place_missing(const struct place *place)
{
    size_t count = 0;
    for (const char *at = place->rest; *at; at++)
        count += *at == '/';
    return count;
}

static char *spare_name(const char *tag)
{
    return xformat(".levi-%s.tmp", tag);
}

/* Opens the folder that holds the file, and leaves `*name` at the file's own. */
static int open_folder(const struct place *place, bool make, const char **name)
{
    int folder = fcntl(place->parent, F_DUPFD_CLOEXEC, 0);
    *name = place->rest;
    for (const char *slash; folder >= 0 && (slash = strchr(*name, '/')); *name = slash + 1) {
        AUTO_FREE char *part = xstrndup(*name, (size_t)(slash - *name));
        int above = folder;
        folder = !make || mkdirat(above, part, 0777) == 0 || errno == EEXIST
                     ? openat(above, part, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC)
                     : -1;
        close(above);
    }
    return folder;
}

static bool still_as_found(const struct place *place, int folder, const char *name,
                           struct error *err)
{
    const struct stat *then = &place->info;
    struct stat now;
    bool same = fstatat(folder, name, &now, AT_SYMLINK_NOFOLLOW) != 0
                    ? !place->exists
                    : place->exists && now.st_ino == then->st_ino && now.st_size == then->st_size &&
                          now.st_ctim.tv_sec == then->st_ctim.tv_sec &&
                          now.st_ctim.tv_nsec == then->st_ctim.tv_nsec;
    return same || fail(err, "%s changed just now; try again", place->path);
}

static bool cannot(const char *verb, const struct place *place, struct error *err)
{
    return fail(err, "cannot %s %s: %s", verb, place->path, strerror(errno));
}

static bool inherit(const struct place *place, int fd, struct error *err)
{
    int old = place_open(place, err);
    if (old < 0)
        return false;
    bool ok =
        attributes_copy(old, fd) || cannot("keep the permissions and attributes of", place, err);
    close(old);
    return ok;
}

bool place_prepare(const struct place *place, const char *tag, const char *text, struct error *err)
{
    const char *name;
    int folder = open_folder(place, true, &name);
    if (folder < 0)
        return cannot("write", place, err);
    AUTO_FREE char *spare = spare_name(tag);
    int fd =
        openat(folder, spare, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, place->exists ? 0600 : 0666);
    bool ok = ((fd >= 0 && file_write_fd(fd, text, strlen(text))) || cannot("write", place, err)) &&
              (!place->exists || inherit(place, fd, err)) &&
              (fsync(fd) == 0 || cannot("write", place, err));
    if (fd >= 0)
        close(fd);
    close(folder);
    return ok;
}

bool place_commit(const struct place *place, const char *tag, struct error *err)
{
    const char *name;
    int folder = open_folder(place, false, &name);
    if (folder < 0)
        return cannot("write", place, err);
    AUTO_FREE char *spare = spare_name(tag);
    bool ok = still_as_found(place, folder, name, err) &&
              (renameat(folder, spare, folder, name) == 0 || cannot("write", place, err));
    close(folder);
    return ok;
}

void place_settle(const struct place *place)
{
    const char *name;
    int folder = open_folder(place, false, &name);
    if (folder < 0)
        return;
    fsync(folder);
    close(folder);
}

bool place_remove(const struct place *place, struct error *err)
{
    return still_as_found(place, place->parent, place->rest, err) &&
           (unlinkat(place->parent, place->rest, 0) == 0 || cannot("remove", place, err));
}

static void remove_quietly(const struct confine *root, const char *path, int flags)
{
    AUTO_PLACE struct place place = {0};
    if (confine_find(root, path, CONFINE_WRITE, &place, NULL) && place.exists &&
        text_same(place.path, path))
        unlinkat(place.parent, place.rest, flags);
}

void place_tidy(const struct confine *root, const char *path, const char *tag, size_t folders)
{
    AUTO_FREE char *above = xstrdup(path);
    char *slash = strrchr(above, '/');
    AUTO_FREE char *name = spare_name(tag);
    AUTO_FREE char *spare = xformat("%.*s%s", slash ? (int)(slash + 1 - above) : 0, path, name);
    remove_quietly(root, spare, 0);
    for (; folders && slash; folders--, slash = strrchr(above, '/')) {
        *slash = '\0';
        remove_quietly(root, above, AT_REMOVEDIR);
    }
}
