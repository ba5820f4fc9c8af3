#include "core/base/mem.h"
#include "core/loop/loop_parts.h"

enum { LONGEST_WAIT_MS = 3600 * 1000 };

static VEC(struct timer *)
    heap; /* each comes before the two at twice its place, plus one and two */
static uint64_t started;

static bool is_sooner(const struct timer *a, const struct timer *b)
{
    return a->due != b->due ? a->due < b->due : a->serial < b->serial;
}

static void put(struct timer *timer, size_t place)
{
    heap.at[place] = timer;
    timer->place = place;
}

/* Fills the gap at `place`, moving it up or down to where the timer belongs. */
static void settle(struct timer *timer, size_t place)
{
    for (; place && is_sooner(timer, heap.at[(place - 1) / 2]); place = (place - 1) / 2)
        put(heap.at[(place - 1) / 2], place);
    for (size_t child; (child = 2 * place + 1) < heap.count; place = child) {
        child += child + 1 < heap.count && is_sooner(heap.at[child + 1], heap.at[child]);
        if (!is_sooner(heap.at[child], timer))
            break;
        put(heap.at[child], place);
    }
    put(timer, place);
}

void timer_start(struct timer *timer, int64_t after_ms, loop_fn *fire, void *context)
{
    timer_stop(timer);
    *timer = (struct timer){true, loop_now() + MAX(after_ms, 0), ++started, fire, context};
    VEC_PUSH(heap, timer);
    settle(timer, heap.count - 1);
}

void timer_stop(struct timer *timer)
{
    if (!timer->armed || timer->place >= heap.count || heap.at[timer->place] != timer)
        return;
    timer->armed = false;
    struct timer *last = heap.at[--heap.count];
    if (last != timer)
        settle(last, timer->place);
}

int timers_wait_ms(void)
{
    if (!heap.count)
        return -1;
    int64_t left = heap.at[0]->due - loop_now();
    return (int)CLAMP(left, 0, LONGEST_WAIT_MS);
}

/* A timer started by another waits for the next pass, so that timers cannot starve input. */
void timers_fire(void)
{
    int64_t now = loop_now();
    for (uint64_t last = started;
         heap.count && heap.at[0]->due <= now && heap.at[0]->serial <= last;) {
        struct timer *timer = heap.at[0];
        timer_stop(timer);
        timer->fire(timer->context);
    }
}

void timers_forget(void)
{
    while (heap.count)
        timer_stop(VEC_LAST(heap));
}
