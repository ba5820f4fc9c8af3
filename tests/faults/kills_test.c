#include "tests/support/kills.h"

/* `make interop` lands thousands. Each test takes a third of the kinds, so that they run at once.
 */
static void kill_a_few(size_t third)
{
    for (const struct work *work = works; work->name; work++)
        if ((size_t)(work - works) % 3 == third)
            cr_assert_geq(kills_run(work, 2).kills, 2);
}

Test(kills, a_few_in_the_first_third_leave_nothing_half_done)
{
    kill_a_few(0);
}

Test(kills, a_few_in_the_second_third_leave_nothing_half_done)
{
    kill_a_few(1);
}

Test(kills, a_few_in_the_last_third_leave_nothing_half_done)
{
    kill_a_few(2);
}
