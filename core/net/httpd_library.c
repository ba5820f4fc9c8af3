#include "core/net/httpd_library.h"

#include <errno.h>
#include <netdb.h>
#include <netinet/in.h>
#include <stdio.h>
#include <sys/resource.h>

#include "core/base/file.h"
#include "core/base/library.h"
#include "core/loop/loop.h"

/* A served turn holds its client's socket and its provider's, and now and then a tool's. */
enum { FILES_FOR_EACH = 3, FILES_KEPT_BACK = 64 };

struct libmicrohttpd mhd;

static struct MHD_Daemon *driven;
static struct timer soon, timeout;
static fd_set watched; /* where there is no epoll */

bool mhd_load(struct error *err)
{
#define BIND(name) &&library_bind(LIBRARY_FILE("microhttpd", 12), "MHD_" #name, &mhd.name, err)
    return true LIBMICROHTTPD_FUNCTIONS(BIND);
}

static int listen_at(const struct addrinfo *address, long *port)
{
    union {
        struct sockaddr any;
        struct sockaddr_in four;
        struct sockaddr_in6 six;
    } bound = {0};
    int fd = socket(address->ai_family, SOCK_STREAM, 0);
    if (fd < 0)
        return -1;
    file_for_loop(fd);
    if (setsockopt(fd, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)) ||
        bind(fd, address->ai_addr, address->ai_addrlen) || listen(fd, SOMAXCONN) ||
        getsockname(fd, &bound.any, &(socklen_t){sizeof bound})) {
        int reason = errno;
        close(fd);
        errno = reason;
        return -1;
    }
    *port = ntohs(address->ai_family == AF_INET ? bound.four.sin_port : bound.six.sin6_port);
    return fd;
}

int mhd_listen(const char *host, long *port, struct error *err)
{
    AUTO_FREE char *service = xformat("%ld", *port);
    struct addrinfo *all;
    int problem = getaddrinfo(host, service, &(struct addrinfo){.ai_socktype = SOCK_STREAM}, &all);
    int fd = problem ? -1 : listen_at(all, port);
    if (fd < 0)
        error_set(err, "cannot listen on %s, port %s: %s%s", host, service,
                  problem ? gai_strerror(problem) : strerror(errno),
                  !problem && errno == EADDRINUSE
                      ? "; stop what has it, or choose another with --listen"
                      : "");
    if (!problem)
        freeaddrinfo(all);
    return fd;
}

bool mhd_has_epoll(void)
{
    return mhd.is_feature_supported(MHD_FEATURE_EPOLL) == MHD_YES;
}

unsigned mhd_flags(void)
{
    return MHD_ALLOW_SUSPEND_RESUME | (mhd_has_epoll() ? MHD_USE_EPOLL : 0);
}

unsigned mhd_capacity(unsigned wanted)
{
    struct rlimit files = {0};
    rlim_t needed =
        mhd_has_epoll() ? (rlim_t)wanted * FILES_FOR_EACH + FILES_KEPT_BACK : FD_SETSIZE;
    getrlimit(RLIMIT_NOFILE, &files);
    files.rlim_cur = MAX(files.rlim_cur, MIN(needed, files.rlim_max));
    setrlimit(RLIMIT_NOFILE, &files);
    getrlimit(RLIMIT_NOFILE, &files);
    rlim_t usable = CLAMP(files.rlim_cur, FILES_KEPT_BACK + FILES_FOR_EACH, needed);
    return (unsigned)((usable - FILES_KEPT_BACK) / FILES_FOR_EACH);
}

static void ready(void *context, int fd, short events)
{
    mhd_run_soon();
}

/* With epoll, the set is one descriptor that never changes. */
static void watch_descriptors(void)
{
    fd_set reading, writing, failing;
    FD_ZERO(&reading);
    FD_ZERO(&writing);
    FD_ZERO(&failing);
    if (driven)
        mhd.get_fdset(driven, &reading, &writing, &failing, NULL);
    for (int fd = 0; fd < FD_SETSIZE; fd++) {
        int events = (FD_ISSET(fd, &reading) ? POLLIN : 0) | (FD_ISSET(fd, &writing) ? POLLOUT : 0);
        if (events) {
            loop_watch(fd, (short)events, ready, NULL);
            FD_SET(fd, &watched);
        }
    }
}

static void unwatch_descriptors(void)
{
    for (int fd = 0; fd < FD_SETSIZE; fd++)
        if (FD_ISSET(fd, &watched))
            loop_unwatch(fd);
    FD_ZERO(&watched);
}

static void run(void *context)
{
    bool changing = !mhd_has_epoll();
    if (changing)
        unwatch_descriptors();
    mhd.run(driven);
    if (changing)
        watch_descriptors();
    MHD_UNSIGNED_LONG_LONG ms;
    if (mhd.get_timeout(driven, &ms) == MHD_YES)
        timer_start(&timeout, (int64_t)MIN(ms, INT32_MAX), run, NULL);
    else
        timer_stop(&timeout);
}

void mhd_run_soon(void)
{
    if (driven && !soon.armed)
        timer_start(&soon, 0, run, NULL);
}

void mhd_drive(struct MHD_Daemon *daemon)
{
    driven = daemon;
    timer_stop(&soon);
    timer_stop(&timeout);
    unwatch_descriptors();
    watch_descriptors();
}
