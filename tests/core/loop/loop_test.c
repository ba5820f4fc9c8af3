#include <unistd.h>

#include "core/base/file.h"
#include "core/loop/loop_parts.h"
#include "tests/support/dice.h"

enum { MANY = 200 };

static VEC(struct timer *) fired;

static void note(void *timer)
{
    VEC_PUSH(fired, timer);
}

Test(loop, timers_fire_once_in_order_however_they_were_started_and_stopped)
{
    static struct timer timers[MANY];
    struct dice dice = {9};
    for (int i = 0; i < 10 * MANY; i++) {
        struct timer *timer = &DICE_PICK(&dice, timers);
        if (dice_roll(&dice, 3))
            timer_start(timer, (int64_t)dice_roll(&dice, 8), note, timer);
        else
            timer_stop(timer);
    }
    size_t armed = 0;
    for (size_t i = 0; i < MANY; i++)
        armed += timers[i].armed;
    while (timers_wait_ms() >= 0)
        timers_fire();
    cr_assert_eq(fired.count, armed);
    for (size_t i = 1; i < fired.count; i++) {
        const struct timer *a = fired.at[i - 1], *b = fired.at[i];
        cr_assert(a->due < b->due || (a->due == b->due && a->serial < b->serial));
    }
}

static int pipes[MANY][2], calls[MANY];

/* Each takes its neighbour's watch away, so that only one of a pair may be called. */
static void count_call(void *context, int fd, short events)
{
    ptrdiff_t at = (int *)context - calls;
    cr_assert(fd == pipes[at][0] && events == POLLIN);
    calls[at]++;
    loop_unwatch(fd);
    loop_unwatch(pipes[at ^ 1][0]);
}

Test(loop, among_many_descriptors_only_those_still_watched_and_ready_are_served)
{
    for (size_t i = 0; i < MANY; i++) {
        cr_assert(file_pipe(pipes[i], NULL));
        loop_watch(pipes[i][0], POLLIN, count_call, &calls[i]);
    }
    for (size_t i = 0; i < MANY; i++)
        cr_assert(i % 4 >= 2 || write(pipes[i][1], "x", 1) == 1);
    descriptors_serve(0);
    descriptors_serve(0);
    for (size_t i = 0; i < MANY; i += 2)
        cr_assert_eq(calls[i] + calls[i + 1], i % 4 < 2);
}
