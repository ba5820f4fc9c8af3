/*
 * How providers have fared, in any process. Only failures and checks are written down: a good
 * request costs nothing here, and is found later in the record of runs.
 */
#pragma once

#include <stdint.h>

#include "core/providers/endpoint.h"

/* A request has failed for good. `providers_fault` unless the trouble lay in what was asked. */
void health_note_failure(const struct endpoint *endpoint, const char *why, bool providers_fault);
/* `why` is NULL for a check that passed. */
void health_note_check(const struct endpoint *endpoint, const char *why);
/* The same for a request for its models, which cannot clear a server that refused to chat. */
void health_note_listing(const struct endpoint *endpoint, const char *why);

/* False, with the reason, if its last request or check failed for the provider's sake. */
bool health_is_good(const struct endpoint *endpoint, struct error *why);
/* The failed requests of the past hour, oldest first: [{until, provider, count}]. */
cJSON *health_failures(void) ALLOCATES;
