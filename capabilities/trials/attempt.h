/* Between batch.c and attempt.c: one run of one trial. */
#pragma once

#include "capabilities/trials/batch.h"

/* Calls batch_attempt_ended once, and never before this returns. */
void attempt_start(struct attempt *attempt);
void attempt_cancel(struct attempt *attempt);
/* A hash of the words, tools, model and sampling that the variant would send now. */
uint64_t attempt_fingerprint(const struct variant *variant);

void batch_attempt_ended(struct batch *batch);
void batch_notify(struct batch *batch);
