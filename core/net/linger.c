#include "core/net/linger.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/socket.h>
#include <unistd.h>

#include "core/loop/loop.h"

enum { MOST_LINGERING = 16, LINGER_MS = 10 * 1000 };

static struct lingering {
    int fd;
    struct timer deadline; /* armed while the slot is in use */
} slots[MOST_LINGERING];
static size_t taken;

static void let_go(void *context)
{
    struct lingering *slot = context;
    timer_stop(&slot->deadline);
    loop_unwatch(slot->fd);
    close(slot->fd);
}

/* False once the client has gone. */
static bool discard(int fd)
{
    static char bytes[64 << 10];
    ssize_t got = recv(fd, bytes, sizeof bytes, 0);
    return got > 0 || (got < 0 && (errno == EAGAIN || errno == EINTR));
}

static void readable(void *slot, int fd, short events)
{
    if (!discard(fd))
        let_go(slot);
}

void linger(int fd)
{
    if (!discard(fd))
        return;
    struct lingering *slot = &slots[taken++ % MOST_LINGERING];
    if (slot->deadline.armed)
        let_go(slot);
    if ((slot->fd = fcntl(fd, F_DUPFD_CLOEXEC, 0)) < 0)
        return;
    shutdown(slot->fd, SHUT_WR);
    loop_watch(slot->fd, POLLIN, readable, slot);
    timer_start(&slot->deadline, LINGER_MS, let_go, slot);
}
