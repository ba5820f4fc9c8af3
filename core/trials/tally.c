#include "core/trials/tally.h"

#include <math.h>

#include "core/base/mem.h"

#define SIGNIFICANT 0.05
/* So that a table exactly as likely as the observed one, or a p of exactly 0.05, is not lost to
 * rounding. */
#define ROUNDING 1e-9

static double log_choose(size_t n, size_t k)
{
    return lgamma((double)n + 1) - lgamma((double)k + 1) - lgamma((double)(n - k) + 1);
}

double tally_p(struct tally a, struct tally b)
{
    size_t in_a = a.passed + a.failed, in_b = b.passed + b.failed, passes = a.passed + b.passed;
    double observed = log_choose(in_a, a.passed) + log_choose(in_b, b.passed);
    double all = log_choose(in_a + in_b, passes), p = 0;
    for (size_t k = passes - MIN(passes, in_b); k <= MIN(passes, in_a); k++) {
        double ways = log_choose(in_a, k) + log_choose(in_b, passes - k);
        if (ways <= observed + ROUNDING)
            p += exp(ways - all);
    }
    return MIN(p, 1);
}

enum change tally_change(struct tally before, struct tally after)
{
    size_t runs_before = before.passed + before.failed, runs_after = after.passed + after.failed;
    size_t was = before.passed * runs_after, is = after.passed * runs_before;
    if (!runs_before || !runs_after)
        return CHANGE_UNKNOWN;
    if (was == is)
        return CHANGE_NONE;
    if (tally_p(before, after) < SIGNIFICANT - ROUNDING)
        return is > was ? CHANGE_BETTER : CHANGE_WORSE;
    return is > was ? CHANGE_MAYBE_BETTER : CHANGE_MAYBE_WORSE;
}
