/* The part of peers.h that reaches other processes: the socket, pokes and vigils. */
#define _GNU_SOURCE /* NOLINT: who is at the other end of a socket */
#include <fcntl.h>
#include <stdio.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#include "core/base/file.h"
#include "core/base/text.h"
#include "core/loop/worker.h"
#include "core/store/home.h"
#include "core/store/peers.h"
#include "core/store/peers_parts.h"

enum { FIRST_TICK_MS = 30, TICK_MS = 2000, MOST_VIGILS = 32 };

static int listener = -1;
static loop_fn *on_poke;
static void *poke_context;
static void (*receiver)(int fd);
static void (*follower)(void);
static struct timer ticking, prodding;

/* A socket's path holds about 100 bytes, so a longer one goes through its folder's descriptor. */
static struct sockaddr_un address_of(DIR *run, const char *id)
{
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    AUTO_FREE char *path = peers_path(id, "sock");
    if (strlen(path) < sizeof address.sun_path)
        memcpy(address.sun_path, path, strlen(path) + 1);
    else
        snprintf(address.sun_path, sizeof address.sun_path, "/proc/self/fd/%d/%.16s.sock",
                 dirfd(run), id);
    return address;
}

static int new_socket(void)
{
    int fd = socket(AF_UNIX, SOCK_STREAM, 0);
    file_for_loop(fd);
    return fd;
}

/* Not every filesystem honours a socket's mode, and root is bound by none. */
static bool is_our_user(int fd)
{
#ifdef __linux__
    struct ucred peer = {0};
    socklen_t size = sizeof peer;
    return getsockopt(fd, SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 && peer.uid == geteuid();
#else
    uid_t user;
    gid_t group;
    return getpeereid(fd, &user, &group) == 0 && user == geteuid();
#endif
}

static void hear(void)
{
    on_poke(poke_context);
    if (follower)
        follower();
}

/* For a poke, the connection is the whole message. */
static void accept_peers(void *context, int fd, short events)
{
    for (int peer; (peer = accept(fd, NULL, NULL)) >= 0;) {
        if (receiver && is_our_user(peer))
            receiver(peer);
        else
            close(peer);
    }
    hear();
}

void peers_receive_with(void (*arrived)(int fd))
{
    receiver = arrived;
}

static void open_socket(void)
{
    DIR *run = peers_open_folder();
    if (!run)
        return;
    struct sockaddr_un address = address_of(run, peers_name());
    int fd = new_socket();
    if (bind(fd, (struct sockaddr *)&address, sizeof address) == 0 &&
        chmod(address.sun_path, 0600) == 0 && listen(fd, SOMAXCONN) == 0) {
        listener = fd;
        loop_watch(listener, POLLIN, accept_peers, NULL);
    } else {
        close(fd);
        unlink(address.sun_path);
    }
    closedir(run);
}

static void tick(void *context);

/* A socket does not reach another host, and some filesystems refuse to hold one. */
static void keep_in_touch(void)
{
    peers_be_heard();
    if (listener < 0)
        open_socket();
    if (listener < 0 || home_is_shared())
        timer_start(&ticking, TICK_MS, tick, NULL);
}

static void tick(void *context)
{
    keep_in_touch();
    hear();
}

/* Making two files is a tenth of a start, so it waits until the first frame is out. */
static void first_tick(void *context)
{
    DIR *run = peers_open_folder();
    for (char id[ID_SIZE]; peers_next(run, ".sock", id);)
        peers_alive(id); /* which clears away the dead */
    if (run)
        closedir(run);
    tick(context);
}

void peers_listen(loop_fn *poked, void *context)
{
    on_poke = poked;
    poke_context = context;
    if (home_is_shared())
        keep_in_touch();
    else
        timer_start(&ticking, FIRST_TICK_MS, first_tick, NULL);
}

bool peers_listening(void)
{
    return on_poke;
}

void peers_catch_up(void)
{
    if (ticking.armed && ticking.fire == first_tick)
        on_poke(poke_context);
}

void peers_poke_self(void)
{
    if (on_poke)
        timer_start(&prodding, 0, on_poke, poke_context);
}

static void connect_those_with(const char *suffix, void (*connected)(void *context, int fd),
                               void *context)
{
    DIR *run = peers_open_folder();
    for (char id[ID_SIZE]; peers_next(run, suffix, id);) {
        if (!peers_alive(id))
            continue;
        struct sockaddr_un address = address_of(run, id);
        int fd = new_socket();
        /* A full backlog means that a poke is already waiting. */
        if (connect(fd, (struct sockaddr *)&address, sizeof address) == 0 && connected &&
            is_our_user(fd))
            connected(context, fd);
        else
            close(fd);
    }
    if (run)
        closedir(run);
}

void peers_connect_each(void (*connected)(void *context, int fd), void *context)
{
    connect_those_with(".sock", connected, context);
}

void peers_poke(void)
{
    peers_connect_each(NULL, NULL);
}

void peers_follow(void (*heard)(void))
{
    AUTO_FREE char *path = peers_path(peers_self(), "follows");
    follower = heard;
    int fd = heard ? open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0600) : -1;
    if (fd >= 0)
        close(fd);
    else
        unlink(path);
}

void peers_poke_followers(void)
{
    connect_those_with(".follows", NULL, NULL);
}

/* No descriptor tells of a lock's release, so a worker waits for it. */
static struct vigil {
    char id[ID_SIZE];
    int lock;
    bool released;
} vigils[MOST_VIGILS];

static void wait_for_lock(void *context)
{
    struct vigil *vigil = context;
    vigil->released = fcntl(vigil->lock, F_SETLKW, &(struct flock){.l_type = F_RDLCK}) == 0;
    close(vigil->lock);
}

/* One that failed keeps its place, or the follower would start it again for ever. */
static void vigil_ended(void *context)
{
    struct vigil *vigil = context;
    if (!vigil->released)
        return;
    *vigil = (struct vigil){0};
    if (follower)
        follower();
}

void peers_await_end(const char *id)
{
    struct vigil *vigil = NULL;
    for (size_t i = 0; i < COUNT(vigils); i++) {
        if (text_same(vigils[i].id, id))
            return;
        vigil = *vigils[i].id ? vigil : &vigils[i];
    }
    /* A shared folder is looked at every tick anyway, and another host's lock may not show. */
    if (!follower || !vigil || text_same(id, peers_name()) || home_is_shared() ||
        (vigil->lock = peers_open_lock(id, O_RDONLY)) < 0)
        return;
    snprintf(vigil->id, ID_SIZE, "%s", id);
    worker_run(wait_for_lock, vigil_ended, vigil);
}

void peers_leave(void)
{
    timer_stop(&ticking);
    timer_stop(&prodding);
    if (listener >= 0) {
        loop_unwatch(listener);
        close(listener);
        listener = -1;
    }
    peers_sign_off();
}
