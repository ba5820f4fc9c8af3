/* How long each route has lately taken to begin its answers. */
#pragma once

#include "capabilities/watches/metrics.h"

/* The window is a route's latest visits, for so long at most. */
enum { LATENCY_VISITS = 200, LATENCY_WINDOW_MS = 5 * 60 * 1000 };

void latency_note(const char *route, double ms, int64_t now);
/* The 95th percentile of the slowest route, or 0 when the window is empty. */
void latency_measure(struct measure *out, int64_t now);
