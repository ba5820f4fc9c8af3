/* What test calls have shown since the HUD started. An edit that would change the call voids it. */
#pragma once

#include <stdint.h>

#include "core/providers/endpoint.h"

struct health {
    enum { HEALTH_UNTESTED, HEALTH_TESTING, HEALTH_WELL, HEALTH_FAILED } state;
    int64_t took_ms;
    struct error failure;
};

/* Valid until the next test. */
const struct health *health_of(const struct endpoint *endpoint) ALLOCATES;
/* Makes a test call, or stops the one that is under way. */
void health_test(const struct endpoint *endpoint);
