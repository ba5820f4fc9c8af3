/* Pass rates, and whether two of them really differ. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* An error is neither a pass nor evidence of a failure. */
struct tally {
    size_t passed, failed, errors;
};

/* Fisher's exact test, two-sided. */
double tally_p(struct tally a, struct tally b);

/* Worst first. */
enum change {
    CHANGE_WORSE,
    CHANGE_MAYBE_WORSE, /* the rates differ, but p is not below 0.05 */
    CHANGE_UNKNOWN,     /* one side has no results */
    CHANGE_NONE,
    CHANGE_MAYBE_BETTER,
    CHANGE_BETTER,
};

enum change tally_change(struct tally before, struct tally after);
