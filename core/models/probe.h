/* A test call: one short question to a provider's model, timed and never retried. */
#pragma once

#include <stdint.h>

#include "core/providers/endpoint.h"

/* Comes from the loop, once; the probe is already gone. */
typedef void probe_fn(void *context, int64_t took_ms, const struct error *failure);

struct probe;

/* An endpoint without a model is first asked for its list, which is stored. */
struct probe *probe_start(const struct endpoint *endpoint, probe_fn *done, void *context) ALLOCATES;
/* Ends it without a callback. Accepts NULL. */
void probe_cancel(struct probe *probe);
