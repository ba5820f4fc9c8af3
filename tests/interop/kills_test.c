#include "tests/support/kills.h"

#include <stdio.h>

enum { KILLS_EACH = 125 };

Test(kills, thousands_lose_nothing_acknowledged_and_leave_nothing_half_done, .timeout = 3600)
{
    int torn = 0, unsaid = 0;
    fprintf(stderr, "%-24s %6s %6s %6s %6s %6s\n", "", "kills", "undone", "stored", "said", "torn");
    for (const struct work *work = works; work->name; work++) {
        struct toll toll = kills_run(work, KILLS_EACH);
        fprintf(stderr, "%-24s %6d %6d %6d %6d %6d\n", work->name, toll.kills,
                toll.fates[FATE_UNDONE], toll.fates[FATE_STORED], toll.fates[FATE_ACKNOWLEDGED],
                toll.torn);
        cr_expect_geq(MIN(toll.early, toll.kills - toll.early), toll.kills / 20, "%s", work->name);
        torn += toll.torn;
        unsaid += toll.fates[FATE_STORED];
    }
    cr_expect_geq(torn, 10, "too few kills landed inside a commit");
    cr_expect_geq(unsaid, 10);
}
