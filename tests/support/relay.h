/* A slow link in front of one of the test's own loopback servers, run by a thread. */
#pragma once

#include "tests/support/check.h"

struct relay;

/* Each direction carries `bytes_per_second`, and adds `delay_ms`. Its queue has no limit. */
struct relay *relay_start(int server_port, int bytes_per_second, int delay_ms) ALLOCATES;
void relay_stop(struct relay **slot);
#define AUTO_RELAY __attribute__((cleanup(relay_stop)))

int relay_port(const struct relay *relay);
/* The most of the server's bytes that have been queued at once since the last call. */
size_t relay_peak(struct relay *relay);
