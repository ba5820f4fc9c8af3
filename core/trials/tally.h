/* Pass rates, and whether two of them really differ. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#define TALLY_LEVEL 0.05

/* An error is neither a pass nor evidence of a failure. */
struct tally {
    size_t passed, failed, errors;
};

/* Fisher's exact test, two-sided. */
double tally_p(struct tally a, struct tally b);

/* Worst first. */
enum change {
    CHANGE_WORSE,
    CHANGE_MAYBE_WORSE, /* the rates differ, but p is not below the level */
    CHANGE_UNKNOWN,     /* one side has no results */
    CHANGE_NONE,
    CHANGE_MAYBE_BETTER,
    CHANGE_BETTER,
};

/* `level` is what p must be below: TALLY_LEVEL for one comparison, or else from tally_level. */
enum change tally_change(struct tally before, struct tally after, double level);

/* The smallest p that these runs could have given, had their passes fallen otherwise. */
double tally_least_p(struct tally a, struct tally b);
/*
 * The level that keeps the chance of any false finding among several comparisons at TALLY_LEVEL,
 * given the least p of each, which it sorts. This is Tarone's correction: Bonferroni's, but
 * counting only the comparisons that could have been significant.
 */
double tally_level(double *least, size_t count);
