/*
 * poll costs as much for a quiet descriptor as for a busy one. So where there is epoll, those past
 * the first few dozen go into one set, and poll watches that.
 */
#include <unistd.h>
#ifdef __linux__
#include <sys/epoll.h>
#endif

#include "core/base/mem.h"
#include "core/loop/loop_parts.h"

struct watch {
    watch_fn *ready; /* NULL for none */
    void *context;
    size_t place;    /* in `polled` */
    uint32_t ticket; /* 0 unless it is in the crowd */
};

static VEC(struct watch) watches; /* by descriptor */
static VEC(struct pollfd) polled; /* a removed entry has fd -1 until the next pass */

#ifdef __linux__

enum { FEW = 32, BATCH = 256 };

static int crowd = -1;

static void serve_crowd(void *context, int fd, short events)
{
    struct epoll_event ready[BATCH];
    for (int i = 0, count = epoll_wait(crowd, ready, BATCH, 0); i < count; i++) {
        uint32_t member = (uint32_t)ready[i].data.u64;
        /* An earlier callback may have closed it, and even opened another with its number. */
        if (member < watches.count && watches.at[member].ticket == ready[i].data.u64 >> 32)
            watches.at[member].ready(watches.at[member].context, (int)member,
                                     (short)ready[i].events);
    }
}

/* Gives 0 for one that is to be polled, as a regular file must be. */
static uint32_t crowd_join(int fd, short events)
{
    static uint32_t ticket;
    if (polled.count < FEW || fd == crowd)
        return 0;
    if (crowd < 0 && (crowd = epoll_create1(EPOLL_CLOEXEC)) >= 0)
        loop_watch(crowd, POLLIN, serve_crowd, NULL);
    ticket = ticket % UINT32_MAX + 1;
    struct epoll_event wanted = {(uint32_t)events, {.u64 = (uint64_t)ticket << 32 | (uint32_t)fd}};
    return epoll_ctl(crowd, EPOLL_CTL_ADD, fd, &wanted) ? 0 : ticket;
}

static void crowd_leave(int fd)
{
    epoll_ctl(crowd, EPOLL_CTL_DEL, fd, NULL);
}

static void crowd_forget(void)
{
    if (crowd >= 0)
        close(crowd);
    crowd = -1;
}

#else
#define crowd_join(fd, events) 0
#define crowd_leave(fd) (void)0
#define crowd_forget() (void)0
#endif

void loop_watch(int fd, short events, watch_fn *ready, void *context)
{
    if (fd < 0)
        return;
    loop_unwatch(fd);
    while (watches.count <= (size_t)fd)
        VEC_PUSH(watches, (struct watch){0});
    uint32_t ticket = crowd_join(fd, events);
    watches.at[fd] = (struct watch){ready, context, polled.count, ticket};
    if (!ticket)
        VEC_PUSH(polled, (struct pollfd){.fd = fd, .events = events});
}

void loop_unwatch(int fd)
{
    if ((size_t)fd >= watches.count || !watches.at[fd].ready)
        return;
    if (watches.at[fd].ticket)
        crowd_leave(fd);
    else
        polled.at[watches.at[fd].place] = (struct pollfd){.fd = -1};
    watches.at[fd] = (struct watch){0};
}

void descriptors_forget(void)
{
    polled.count = watches.count = 0;
    crowd_forget();
}

static void drop_removed(void)
{
    size_t kept = 0;
    VEC_EACH (entry, polled) {
        if (entry->fd >= 0) {
            watches.at[entry->fd].place = kept;
            polled.at[kept++] = *entry;
        }
    }
    polled.count = kept;
}

void descriptors_serve(int timeout_ms)
{
    drop_removed();
    if (poll(polled.at, (nfds_t)polled.count, timeout_ms) <= 0)
        return;
    for (size_t i = 0; i < polled.count; i++) {
        struct pollfd entry = polled.at[i];
        if (entry.revents)
            watches.at[entry.fd].ready(watches.at[entry.fd].context, entry.fd, entry.revents);
    }
}
