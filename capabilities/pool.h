/*
 * The limit on turns that nobody waits for at a keyboard. Those past it wait in their owner's
 * queue, and the queues take turns, so that no owner can keep the others out.
 */
#pragma once

#include "core/base/error.h"
#include "core/loop/loop.h"

/* The default limit, and the most that may wait for one owner. */
enum { POOL_TURNS = 512, POOL_QUEUE = 256 };

/* Lives in its owner; all zeros is outside the pool. */
struct seat {
    enum { SEAT_NONE, SEAT_WAITING, SEAT_TAKEN } state;
    loop_fn *begin;
    void *context;
    struct timer timer;
    int holds; /* of its turn, that wait for the operator */
};

void pool_set_limit(size_t turns);
/*
 * `owner` is an app, or NULL for levi's own work. `begin` comes from the loop, once there is room.
 * Fails when the owner's queue is full too.
 */
bool pool_enter(struct seat *seat, const void *owner, loop_fn *begin, void *context,
                struct error *err);
/*
 * A hold of its turn began (1) or ended (-1). The seat is free for others meanwhile, and is taken
 * back at once, even past the limit, since a yes covers only things as they are now. Accepts NULL.
 */
void pool_note_hold(struct seat *seat, int change);
/* Whether it is waiting, running or neither. */
void pool_leave(struct seat *seat);

size_t pool_busy(void);
size_t pool_waiting(void);
/* `changed` runs when either of those does. */
void pool_observe(loop_fn *changed, void *context);
