/* What the trials panel says of the selected row. The most telling lines come first. */
#pragma once

#include "capabilities/trials/batch.h"
#include "tui/canvas/pen.h"

/* For an entry of trials_of that has not run: its expectations and its messages. */
void detail_draw_trial(struct canvas canvas, const cJSON *entry);
/* The same, after the verdict and why it failed; then the worst reply of each side. */
void detail_draw_result(struct canvas canvas, const struct batch *batch, size_t trial,
                        size_t variant);

/* One word for a variant, such as "draft" or "without". */
const char *detail_side(const struct batch *batch, size_t variant);
/* How a variant compares with the first on one trial. Nothing for the first itself. */
void detail_put_change(struct styled *out, const struct batch *batch, size_t trial, size_t variant);
/* How an attempt that is done came out, and why, in one style. */
void detail_put_verdict(struct styled *out, const struct attempt *attempt);
