/* The limit on turns that nobody waits for at a keyboard. Those past it queue, in order. */
#pragma once

#include "core/base/error.h"
#include "core/loop/loop.h"

/* The default limit, and the most that may wait. */
enum { POOL_TURNS = 512, POOL_QUEUE = 256 };

/* Lives in its owner; all zeros is outside the pool. */
struct seat {
    enum { SEAT_NONE, SEAT_WAITING, SEAT_TAKEN } state;
    loop_fn *begin;
    void *context;
    struct timer timer;
};

void pool_set_limit(size_t turns);
/* `begin` comes from the loop, once there is room. Fails when the queue is full too. */
bool pool_enter(struct seat *seat, loop_fn *begin, void *context, struct error *err);
/* Whether it is waiting, running or neither. */
void pool_leave(struct seat *seat);

size_t pool_busy(void);
size_t pool_waiting(void);
/* `changed` runs when either of those does. */
void pool_observe(loop_fn *changed, void *context);
