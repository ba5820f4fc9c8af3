#include "core/loop/loop.h"

#include <errno.h>
#include <signal.h>
#include <time.h>
#include <unistd.h>

#include "core/base/file.h"
#include "core/loop/loop_parts.h"

enum { SIGNALS = 65 };

struct callback {
    loop_fn *run;
    void *context;
};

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
    descriptors_forget();
    timers_forget();
    before_wait.run = NULL;
}

void loop_run(const bool *done)
{
    while (!*done) {
        if (before_wait.run)
            before_wait.run(before_wait.context);
        if (*done)
            break;
        descriptors_serve(timers_wait_ms());
        timers_fire();
    }
}
