/* One run of one trial, and what it tells its batch. */
#pragma once

#include "capabilities/trials/batch.h"

/* Calls batch_attempt_ended once, and never before this returns. */
void attempt_start(struct attempt *attempt, int64_t after_ms);
void attempt_cancel(struct attempt *attempt);
/* A hash of the words, tools, model and sampling that the variant would send now. */
uint64_t attempt_fingerprint(const struct variant *variant);

void batch_attempt_ended(const struct attempt *attempt);
void batch_notify(struct batch *batch);
