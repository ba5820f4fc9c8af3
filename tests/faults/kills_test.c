#include "tests/support/kills.h"

/* `make interop` lands a thousand. */
Test(kills, a_few_in_each_kind_of_work_leave_nothing_half_done)
{
    for (const struct work *work = works; work->name; work++)
        cr_assert_geq(kills_run(work, 2).kills, 2);
}
