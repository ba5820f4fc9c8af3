/* The one event loop: descriptors, timers and signals. With nothing due, it never wakes. */
#pragma once

#include <poll.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef void loop_fn(void *context);
typedef void watch_fn(void *context, int fd, short events);

/* Milliseconds on the monotonic clock, and since 1970. */
int64_t loop_now(void);
int64_t loop_wall(void);

/* Calls `ready` while `fd` has any of the poll `events`. Replaces an earlier watch on it. */
void loop_watch(int fd, short events, watch_fn *ready, void *context);
/* Safe from inside any callback. Call it before closing the descriptor. */
void loop_unwatch(int fd);

/* Lives in its owner; all zeros is stopped. Stop it before freeing it. */
struct timer {
    bool armed;
    int64_t due;
    uint64_t serial;
    loop_fn *fire;
    void *context;
    size_t place;
};

/* Fires once, never before this call returns. Restarts a timer that is armed. */
void timer_start(struct timer *timer, int64_t after_ms, loop_fn *fire, void *context);
void timer_stop(struct timer *timer);

/* Calls `caught` from the loop, not from the handler. One callback for each signal. */
void loop_signal(int number, loop_fn *caught, void *context);

/* Runs before each wait, which is where the HUD paints. NULL removes it. */
void loop_before_wait(loop_fn *run, void *context);

/* Drops every watch and timer, and so every signal's callback: for last work before exit. */
void loop_forget(void);

/* Serves events until a callback sets *done. */
void loop_run(const bool *done);
