#include "capabilities/pool.h"

#include "core/loop/observers.h"

/* Never empty. */
struct queue {
    const void *owner;
    VEC(struct seat *) seats;
};

static size_t limit = POOL_TURNS, busy, waiting;
static VEC(struct queue) queues;
static struct observers observers;

static bool is_busy(const struct seat *seat)
{
    return seat->state == SEAT_TAKEN && !seat->holds;
}

static void dequeue(const struct seat *seat)
{
    for (size_t i = queues.count; i--;) {
        struct queue *queue = &queues.at[i];
        VEC_DROP(queue->seats, seat);
        if (!queue->seats.count) {
            VEC_FREE(queue->seats);
            VEC_REMOVE(queues, i);
        }
    }
    waiting--;
}

static void seat_the_waiting(void)
{
    while (queues.count && busy < limit) {
        struct queue first = queues.at[0];
        VEC_REMOVE(queues, 0);
        VEC_PUSH(queues, first);
        struct seat *seat = first.seats.at[0];
        dequeue(seat);
        busy++;
        seat->state = SEAT_TAKEN;
        timer_start(&seat->timer, 0, seat->begin, seat->context);
    }
    observers_tell(&observers);
}

void pool_set_limit(size_t turns)
{
    limit = MAX(turns, 1);
    seat_the_waiting();
}

static struct queue *queue_of(const void *owner)
{
    VEC_EACH (queue, queues)
        if (queue->owner == owner)
            return queue;
    VEC_PUSH(queues, (struct queue){owner});
    return &VEC_LAST(queues);
}

bool pool_enter(struct seat *seat, const void *owner, loop_fn *begin, void *context,
                struct error *err)
{
    struct queue *queue = queue_of(owner);
    if (queue->seats.count >= POOL_QUEUE)
        return fail(err, "too many turns: %d are waiting already; try again shortly", POOL_QUEUE);
    *seat = (struct seat){SEAT_WAITING, begin, context};
    VEC_PUSH(queue->seats, seat);
    waiting++;
    seat_the_waiting();
    return true;
}

void pool_note_hold(struct seat *seat, int change)
{
    if (!seat)
        return;
    busy -= is_busy(seat);
    seat->holds += change;
    busy += is_busy(seat);
    seat_the_waiting();
}

void pool_leave(struct seat *seat)
{
    if (seat->state == SEAT_NONE)
        return;
    if (seat->state == SEAT_WAITING)
        dequeue(seat);
    busy -= is_busy(seat);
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
    return waiting;
}

void pool_observe(loop_fn *changed, void *context)
{
    observers_add(&observers, changed, context);
}
