#include "core/trials/tally.h"

#include <math.h>

#include "core/base/mem.h"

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

enum change tally_change(struct tally before, struct tally after, double level)
{
    size_t runs_before = before.passed + before.failed, runs_after = after.passed + after.failed;
    size_t was = before.passed * runs_after, is = after.passed * runs_before;
    if (!runs_before || !runs_after)
        return CHANGE_UNKNOWN;
    if (was == is)
        return CHANGE_NONE;
    if (tally_p(before, after) < level - ROUNDING)
        return is > was ? CHANGE_BETTER : CHANGE_WORSE;
    return is > was ? CHANGE_MAYBE_BETTER : CHANGE_MAYBE_WORSE;
}

double tally_least_p(struct tally a, struct tally b)
{
    size_t in_a = a.passed + a.failed, in_b = b.passed + b.failed, passes = a.passed + b.passed;
    size_t to_a = MIN(passes, in_a), to_b = MIN(passes, in_b);
    double one = tally_p((struct tally){to_a, in_a - to_a},
                         (struct tally){passes - to_a, in_b - (passes - to_a)});
    double other = tally_p((struct tally){passes - to_b, in_a - (passes - to_b)},
                           (struct tally){to_b, in_b - to_b});
    return MIN(one, other);
}

static int ascending(const void *a, const void *b)
{
    double x = *(const double *)a, y = *(const double *)b;
    return (x > y) - (x < y);
}

double tally_level(double *least, size_t count)
{
    if (count)
        qsort(least, count, sizeof *least, ascending);
    size_t counted = 1;
    while (counted < count && least[counted] < TALLY_LEVEL / (double)counted - ROUNDING)
        counted++;
    return TALLY_LEVEL / (double)counted;
}
