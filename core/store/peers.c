/* Who is alive, by their locks. peers_sockets.c has the rest of peers.h. */
#include "core/store/peers.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "core/base/file.h"
#include "core/base/id.h"
#include "core/base/text.h"
#include "core/store/dbfile.h"
#include "core/store/home.h"
#include "core/store/peers_parts.h"

enum {
    HOST_SIZE = 65,
    /* How long another host's process counts as alive on its lock file's time alone. */
    HEARD_SECONDS = 60,
};

static char self[ID_SIZE];
static int own_lock = -1;

char *peers_path(const char *id, const char *suffix)
{
    AUTO_FREE char *name = xformat("run/%s.%s", id, suffix);
    return home_path(name);
}

int peers_open_lock(const char *id, int flags)
{
    AUTO_FREE char *path = peers_path(id, "lock");
    int fd = open(path, flags | O_CLOEXEC, 0600);
    if (fd < 0 && errno == ENOENT && flags & O_CREAT && home_make("run"))
        fd = open(path, flags | O_CLOEXEC, 0600);
    return fd;
}

/* Not flock, whose locks the host that exports a folder does not share with the others. */
static int take_lock(const char *name)
{
    int fd = peers_open_lock(name, O_RDWR | O_CREAT);
    if (fd < 0 || fcntl(fd, F_SETLKW, &(struct flock){.l_type = F_WRLCK}) == 0)
        return fd;
    close(fd);
    return -1;
}

static void remove_traces(const char *id)
{
    AUTO_FREE char *socket_path = peers_path(id, "sock");
    AUTO_FREE char *lock_path = peers_path(id, "lock");
    AUTO_FREE char *follow_path = peers_path(id, "follows");
    unlink(follow_path);
    unlink(socket_path);
    unlink(lock_path);
}

bool peers_take_turn(const char *name, struct error *err)
{
    if (take_lock(name) >= 0)
        return true;
    struct dbfault fault = dbfault_of_errno(errno);
    AUTO_FREE char *run = home_path("run");
    return dbfault_explain(fault, run, err);
}

static const char *this_host(void)
{
    static char host[HOST_SIZE];
    if (!*host)
        gethostname(host, sizeof host - 1);
    return host;
}

const char *peers_name(void)
{
    if (!*self)
        id_new(self);
    return self;
}

const char *peers_self(void)
{
    if (own_lock >= 0)
        return self;
    /* Where the lock cannot be made, neither can the rows that it would guard. */
    own_lock = take_lock(peers_name());
    if (own_lock >= 0 && home_is_shared() &&
        file_write_fd(own_lock, this_host(), strlen(this_host())))
        fsync(own_lock);
    return self;
}

enum presence { GONE, LOCKED, HEARD };

/* Some network filesystems keep each host's locks to itself, so the file also names its host. */
static enum presence presence_of(const char *id, char host[HOST_SIZE])
{
    if (text_same(id, self))
        return LOCKED;
    int fd = peers_open_lock(id, O_RDONLY);
    if (fd < 0)
        return errno == ENOENT ? GONE : LOCKED;
    struct flock lock = {.l_type = F_RDLCK};
    struct stat info;
    memset(host, 0, HOST_SIZE);
    enum presence presence = GONE;
    if (fcntl(fd, F_GETLK, &lock) != 0 || lock.l_type != F_UNLCK)
        presence = LOCKED;
    else if (read(fd, host, HOST_SIZE - 1) > 0 && !text_same(host, this_host()) &&
             fstat(fd, &info) == 0 && time(NULL) - info.st_mtime < HEARD_SECONDS)
        presence = HEARD;
    close(fd);
    return presence;
}

bool peers_alive(const char *id)
{
    char host[HOST_SIZE];
    bool alive = presence_of(id, host) != GONE;
    if (!alive)
        remove_traces(id);
    return alive;
}

DIR *peers_open_folder(void)
{
    AUTO_FREE char *path = home_path("run");
    return opendir(path);
}

bool peers_next(DIR *run, const char *suffix, char id[ID_SIZE])
{
    for (const struct dirent *entry; run && (entry = readdir(run));) {
        snprintf(id, ID_SIZE, "%.16s", entry->d_name);
        if (text_same(entry->d_name + strlen(id), suffix) && !text_same(id, self))
            return true;
    }
    return false;
}

void peers_be_heard(void)
{
    AUTO_FREE char *path = peers_path(peers_name(), "lock");
    if (own_lock >= 0 && utimensat(AT_FDCWD, path, NULL, 0) != 0) {
        close(own_lock);
        own_lock = -1;
    }
    peers_self();
}

const char *peers_out_of_reach(void)
{
    static char host[HOST_SIZE];
    if (!home_is_shared())
        return NULL;
    /* First, so that of two that start at once, at least one sees the other. */
    peers_be_heard();
    DIR *run = peers_open_folder();
    bool found = false;
    for (char id[ID_SIZE]; !found && peers_next(run, ".lock", id);)
        found = presence_of(id, host) == HEARD;
    if (run)
        closedir(run);
    return found ? host : NULL;
}

void peers_sign_off(void)
{
    if (*self)
        remove_traces(self);
}
