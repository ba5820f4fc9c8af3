#include "capabilities/pool.h"

struct observer {
    loop_fn *changed;
    void *context;
};

static size_t limit = POOL_TURNS, busy;
static VEC(struct seat *) queue;
static VEC(struct observer) observers;

static void seat_the_waiting(void)
{
    while (queue.count && busy < limit) {
        struct seat *seat = queue.at[0];
        VEC_REMOVE(queue, 0);
        busy++;
        seat->state = SEAT_TAKEN;
        timer_start(&seat->timer, 0, seat->begin, seat->context);
    }
    VEC_EACH (observer, observers)
        observer->changed(observer->context);
}

void pool_set_limit(size_t turns)
{
    limit = MAX(turns, 1);
    seat_the_waiting();
}

bool pool_enter(struct seat *seat, loop_fn *begin, void *context, struct error *err)
{
    if (queue.count >= POOL_QUEUE)
        return fail(err, "too many turns: %zu are running and %zu are waiting; try again shortly",
                    busy, queue.count);
    *seat = (struct seat){SEAT_WAITING, begin, context};
    VEC_PUSH(queue, seat);
    seat_the_waiting();
    return true;
}

void pool_leave(struct seat *seat)
{
    if (seat->state == SEAT_NONE)
        return;
    for (size_t i = queue.count; i--;)
        if (queue.at[i] == seat)
            VEC_REMOVE(queue, i);
    busy -= seat->state == SEAT_TAKEN;
    timer_stop(&seat->timer);
    seat->state = SEAT_NONE;
    seat_the_waiting();
}

size_t pool_busy(void)
{
    return busy;
}

size_t pool_waiting(void)
{
    return queue.count;
}

void pool_observe(loop_fn *changed, void *context)
{
    VEC_PUSH(observers, (struct observer){changed, context});
}
