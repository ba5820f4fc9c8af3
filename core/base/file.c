#include "core/base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

static bool batching;

static void wait_for(int fd, short events)
{
    poll(&(struct pollfd){.fd = fd, .events = events}, 1, -1);
}

static bool too_large(size_t limit, struct error *err)
{
    static const char *const units[] = {"bytes", "KiB", "MiB"};
    size_t unit = 0;
    for (; unit + 1 < COUNT(units) && limit && limit % 1024 == 0; unit++)
        limit /= 1024;
    return fail(err, "larger than the limit of %zu %s", limit, units[unit]);
}

bool file_read_fd(int fd, size_t limit, struct buf *out, struct error *err)
{
    char chunk[1 << 16];
    for (size_t total = 0;;) {
        ssize_t got = read(fd, chunk, sizeof chunk);
        if (got == 0)
            return true;
        if (got < 0 && errno != EINTR && errno != EAGAIN)
            return fail(err, "%s", strerror(errno));
        if (got < 0) {
            wait_for(fd, POLLIN);
            continue;
        }
        total += (size_t)got;
        if (total > limit)
            return too_large(limit, err);
        buf_add(out, chunk, (size_t)got);
    }
}

bool file_read(const char *path, size_t limit, struct buf *out, struct error *err)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return fail(err, "%s", strerror(errno));
    bool ok = file_read_fd(fd, limit, out, err);
    close(fd);
    return ok;
}

bool file_write_fd(int fd, const char *bytes, size_t length)
{
    while (length) {
        ssize_t put = write(fd, bytes, length);
        if (put < 0 && errno != EINTR && errno != EAGAIN)
            return false;
        if (put < 0) {
            wait_for(fd, POLLOUT);
            continue;
        }
        bytes += put;
        length -= (size_t)put;
    }
    return true;
}

static bool have_folder(const char *path)
{
    struct stat info;
    return mkdir(path, 0700) == 0 ||
           (errno == EEXIST && stat(path, &info) == 0 && S_ISDIR(info.st_mode));
}

bool file_make_folder(const char *path, struct error *err)
{
    if (have_folder(path))
        return true;
    const char *slash = strrchr(path, '/');
    if (errno == ENOENT && slash && slash != path) {
        AUTO_FREE char *parent = xstrndup(path, (size_t)(slash - path));
        if (!file_make_folder(parent, err))
            return false;
        if (have_folder(path))
            return true;
    }
    return fail(err, "cannot create %s: %s", path, strerror(errno));
}

bool file_replace(const char *path, const char *bytes, size_t length, struct error *err)
{
    AUTO_FREE char *real = realpath(path, NULL);
    const char *target = real ? real : path;
    struct stat old;
    bool exists = lstat(target, &old) == 0;
    if (exists && !S_ISREG(old.st_mode))
        return fail(err, "cannot write %s: it is not a regular file", path);

    /* Not mkstemp: to read the umask is to clear it, under any worker that is making a file. */
    unsigned tag;
    if (getentropy(&tag, sizeof tag) != 0)
        die("the system has no random numbers");
    AUTO_FREE char *beside = xformat("%s.%06x", target, tag & 0xffffff);
    int fd = open(beside, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, exists ? 0600 : 0666);
    bool ok = fd >= 0 && (!exists || fchmod(fd, old.st_mode & 0777) == 0) &&
              file_write_fd(fd, bytes, length) && ((batching && !exists) || fsync(fd) == 0) &&
              rename(beside, target) == 0;
    if (!ok)
        error_set(err, "cannot write %s: %s", path, strerror(errno));
    if (fd >= 0)
        close(fd);
    if (fd >= 0 && !ok)
        unlink(beside);
    return ok;
}

static bool sync_folder(const char *folder, int (*how)(int fd))
{
    int fd = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    /* EINVAL is a filesystem that has no such thing to sync. */
    bool ok = fd >= 0 && (how(fd) == 0 || errno == EINVAL);
    if (fd >= 0)
        close(fd);
    return ok;
}

bool file_sync_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    AUTO_FREE char *folder = slash ? xstrndup(path, (size_t)(slash - path) + 1) : xstrdup(".");
    return sync_folder(folder, fsync);
}

void file_batch_begin(void)
{
    batching = true;
}

static int sync_filesystem(int fd)
{
#ifdef SYS_syncfs
    return (int)syscall(SYS_syncfs, fd);
#else
    sync();
    return 0;
#endif
}

bool file_batch_end(const char *folder, struct error *err)
{
    batching = false;
    return sync_folder(folder, sync_filesystem) ||
           fail(err, "cannot write %s: %s", folder, strerror(errno));
}

void file_for_loop(int fd)
{
    fcntl(fd, F_SETFD, FD_CLOEXEC);
    fcntl(fd, F_SETFL, fcntl(fd, F_GETFL) | O_NONBLOCK);
}

bool file_pipe(int ends[2], struct error *err)
{
    if (pipe(ends) != 0)
        return fail(err, "cannot make a pipe: %s", strerror(errno));
    fcntl(ends[0], F_SETFD, FD_CLOEXEC);
    fcntl(ends[1], F_SETFD, FD_CLOEXEC);
    return true;
}
