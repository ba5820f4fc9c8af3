#include "core/loop/loop.h"

#include <errno.h>
#include <signal.h>
#include <time.h>
#include <unistd.h>

#include "core/base/file.h"

enum { SIGNALS = 65, LONGEST_WAIT_MS = 3600 * 1000 };

struct callback {
    loop_fn *run;
    void *context;
};

struct watch {
    watch_fn *ready;
    void *context;
};

/* `polled` and `watches` run in step. A removed entry has fd -1 until the next pass. */
static VEC(struct pollfd) polled;
static VEC(struct watch) watches;
static struct timer *timers; /* soonest first */
static uint64_t pass;
static struct callback on_signal[SIGNALS], before_wait;
static int signal_pipe[2] = {-1, -1};

static int64_t milliseconds(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

int64_t loop_now(void)
{
    return milliseconds(CLOCK_MONOTONIC);
}

int64_t loop_wall(void)
{
    return milliseconds(CLOCK_REALTIME);
}

void loop_watch(int fd, short events, watch_fn *ready, void *context)
{
    loop_unwatch(fd);
    VEC_PUSH(polled, (struct pollfd){.fd = fd, .events = events});
    VEC_PUSH(watches, (struct watch){ready, context});
}

void loop_unwatch(int fd)
{
    VEC_EACH (entry, polled)
        if (entry->fd == fd)
            *entry = (struct pollfd){.fd = -1};
}

void timer_start(struct timer *timer, int64_t after_ms, loop_fn *fire, void *context)
{
    timer_stop(timer);
    *timer = (struct timer){true, loop_now() + MAX(after_ms, 0), pass, fire, context, NULL};
    struct timer **link = &timers;
    while (*link && (*link)->due <= timer->due)
        link = &(*link)->next;
    timer->next = *link;
    *link = timer;
}

void timer_stop(struct timer *timer)
{
    for (struct timer **link = &timers; timer->armed && *link; link = &(*link)->next) {
        if (*link == timer) {
            *link = timer->next;
            timer->armed = false;
            return;
        }
    }
}

static void forward_signal(int number)
{
    int saved = errno;
    unsigned char byte = (unsigned char)number;
    /* A full pipe already holds a wake-up. */
    ssize_t written = write(signal_pipe[1], &byte, 1);
    (void)written;
    errno = saved;
}

static void deliver_signals(void *context, int fd, short events)
{
    for (unsigned char number; read(fd, &number, 1) == 1;)
        on_signal[number].run(on_signal[number].context);
}

void loop_signal(int number, loop_fn *caught, void *context)
{
    if (signal_pipe[0] < 0) {
        struct error err;
        if (!file_pipe(signal_pipe, &err))
            die("%s", err.text);
        file_for_loop(signal_pipe[0]);
        file_for_loop(signal_pipe[1]);
        loop_watch(signal_pipe[0], POLLIN, deliver_signals, NULL);
    }
    on_signal[number] = (struct callback){caught, context};
    sigaction(number, &(struct sigaction){.sa_handler = forward_signal, .sa_flags = SA_RESTART},
              NULL);
}

void loop_before_wait(loop_fn *run, void *context)
{
    before_wait = (struct callback){run, context};
}

void loop_forget(void)
{
    polled.count = watches.count = 0;
    while (timers)
        timer_stop(timers);
    before_wait.run = NULL;
}

static void drop_removed_watches(void)
{
    size_t kept = 0;
    for (size_t i = 0; i < polled.count; i++) {
        if (polled.at[i].fd >= 0) {
            polled.at[kept] = polled.at[i];
            watches.at[kept++] = watches.at[i];
        }
    }
    polled.count = watches.count = kept;
}

static void serve_descriptors(void)
{
    drop_removed_watches();
    int64_t left = timers ? timers->due - loop_now() : 0;
    int timeout = timers ? (int)CLAMP(left, 0, LONGEST_WAIT_MS) : -1;
    if (poll(polled.at, (nfds_t)polled.count, timeout) <= 0)
        return;
    for (size_t i = 0; i < polled.count; i++)
        if (polled.at[i].revents)
            watches.at[i].ready(watches.at[i].context, polled.at[i].fd, polled.at[i].revents);
}

/* A timer started by another waits for the next pass, so that timers cannot starve input. */
static void fire_timers(void)
{
    int64_t now = loop_now();
    pass++;
    while (timers && timers->due <= now && timers->pass != pass) {
        struct timer *timer = timers;
        timer_stop(timer);
        timer->fire(timer->context);
    }
}

void loop_run(const bool *done)
{
    while (!*done) {
        if (before_wait.run)
            before_wait.run(before_wait.context);
        if (*done)
            break;
        serve_descriptors();
        fire_timers();
    }
}
