/* Preloaded into levi: appends each pass of its loop to $PASSES, as ms of CPU and of wall time. */
#define _GNU_SOURCE /* NOLINT(*-reserved-identifier,cert-dcl*): for gettid and ppoll */
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

static int record = -1;
static double cpu, wall; /* when this pass began */

static double ms(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static void begin_pass(void)
{
    cpu = ms(CLOCK_THREAD_CPUTIME_ID);
    wall = ms(CLOCK_MONOTONIC);
}

/* All that comes before the loop first sleeps counts as one pass. */
__attribute__((constructor)) static void begin(void)
{
    const char *path = getenv("PASSES");
    if (path)
        record = open(path, O_WRONLY | O_APPEND | O_CLOEXEC);
    unsetenv("LD_PRELOAD");
    begin_pass();
}

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name) */
int poll(struct pollfd *fds, nfds_t count, int timeout_ms)
{
    static void *loop;
    /* The loop's call is the first that may sleep. Others, such as libcurl's, end no pass. */
    void *caller = gettid() == getpid() ? __builtin_return_address(0) : NULL;
    if (!loop && timeout_ms)
        loop = caller;
    if (caller && caller == loop)
        dprintf(record, "%f %f\n", ms(CLOCK_THREAD_CPUTIME_ID) - cpu, ms(CLOCK_MONOTONIC) - wall);
    struct timespec timeout = {timeout_ms / 1000, timeout_ms % 1000 * 1000000L};
    int ready = ppoll(fds, count, timeout_ms < 0 ? NULL : &timeout, NULL);
    if (caller && caller == loop)
        begin_pass();
    return ready;
}
