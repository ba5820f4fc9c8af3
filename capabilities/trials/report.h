/* A batch's results in words, and for programs. */
#pragma once

#include "capabilities/trials/batch.h"

/* Such as "4/5", with any errors after it. */
void report_put_rate(struct buf *out, struct tally tally);
/* A variant against the first, such as "better (p = 0.008)" or, of a rule, "earns its tokens". */
void report_put_change(struct buf *out, const struct batch *batch, size_t trial, size_t variant);

/* Appends {persona, trial, result, passed, failed, errors, runs: [...]} for each trial and
 * variant. With a rule off, it also has `without`, `p` and `significant`. */
void report_json(const struct batch *batch, cJSON *results);
/* The same results, as JUnit XML. */
void report_junit(struct buf *out, const cJSON *results);
