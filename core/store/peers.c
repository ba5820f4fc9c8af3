#include "core/store/peers.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#include "core/base/file.h"
#include "core/base/id.h"
#include "core/base/text.h"
#include "core/store/home.h"

static char self[ID_SIZE];
static int listener = -1;
static loop_fn *on_poke;

static char *run_path(const char *id, const char *suffix)
{
    AUTO_FREE char *name = xformat("run/%s.%s", id, suffix);
    return home_path(name);
}

static int open_lock(const char *id, int flags)
{
    AUTO_FREE char *path = run_path(id, "lock");
    return open(path, O_RDWR | O_CLOEXEC | flags, 0600);
}

static void remove_traces(const char *id)
{
    AUTO_FREE char *socket_path = run_path(id, "sock");
    AUTO_FREE char *lock_path = run_path(id, "lock");
    unlink(socket_path);
    unlink(lock_path);
}

bool peers_take_turn(const char *name, struct error *err)
{
    int fd = open_lock(name, O_CREAT);
    return (fd >= 0 && flock(fd, LOCK_EX) == 0) || fail(err, "cannot lock: %s", strerror(errno));
}

const char *peers_self(void)
{
    if (!*self) {
        id_new(self);
        /* Where the lock cannot be made, neither can the rows that it would guard. */
        peers_take_turn(self, NULL);
    }
    return self;
}

bool peers_alive(const char *id)
{
    if (text_same(id, self))
        return true;
    int fd = open_lock(id, 0);
    if (fd < 0)
        return errno != ENOENT;
    bool alive = flock(fd, LOCK_SH | LOCK_NB) != 0;
    close(fd);
    if (!alive)
        remove_traces(id);
    return alive;
}

/* A socket's path holds about 100 bytes, so a longer one goes through its folder's descriptor. */
static struct sockaddr_un address_of(DIR *run, const char *id)
{
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    AUTO_FREE char *path = run_path(id, "sock");
    if (strlen(path) < sizeof address.sun_path)
        memcpy(address.sun_path, path, strlen(path) + 1);
    else
        snprintf(address.sun_path, sizeof address.sun_path, "/proc/self/fd/%d/%.16s.sock",
                 dirfd(run), id);
    return address;
}

static DIR *open_run(void)
{
    AUTO_FREE char *path = home_path("run");
    return opendir(path);
}

static int new_socket(void)
{
    int fd = socket(AF_UNIX, SOCK_STREAM, 0);
    file_for_loop(fd);
    return fd;
}

/* A connection is the whole message. */
static void accept_pokes(void *context, int fd, short events)
{
    for (int peer; (peer = accept(fd, NULL, NULL)) >= 0;)
        close(peer);
    on_poke(context);
}

bool peers_listen(loop_fn *poked, void *context, struct error *err)
{
    DIR *run = open_run();
    if (!run)
        return fail(err, "cannot listen for other processes: %s", strerror(errno));
    struct sockaddr_un address = address_of(run, peers_self());
    listener = new_socket();
    bool ok = bind(listener, (struct sockaddr *)&address, sizeof address) == 0 &&
              chmod(address.sun_path, 0600) == 0 && listen(listener, SOMAXCONN) == 0;
    if (ok)
        loop_watch(listener, POLLIN, accept_pokes, context);
    else
        error_set(err, "cannot listen for other processes: %s", strerror(errno));
    on_poke = poked;
    closedir(run);
    return ok;
}

void peers_poke(void)
{
    DIR *run = open_run();
    if (!run)
        return;
    for (const struct dirent *entry; (entry = readdir(run));) {
        AUTO_FREE char *id = xstrndup(entry->d_name, ID_SIZE - 1);
        if (!text_same(entry->d_name + strlen(id), ".sock") || text_same(id, self) ||
            !peers_alive(id))
            continue;
        struct sockaddr_un address = address_of(run, id);
        int fd = new_socket();
        /* A full backlog means that a poke is already waiting. */
        (void)connect(fd, (struct sockaddr *)&address, sizeof address);
        close(fd);
    }
    closedir(run);
}

void peers_leave(void)
{
    if (listener >= 0) {
        loop_unwatch(listener);
        close(listener);
        listener = -1;
    }
    if (*self)
        remove_traces(self);
}
