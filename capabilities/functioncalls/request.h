/* Filling in the request of an http or integration functioncall. Arguments stay data. */
#pragma once

#include "capabilities/functioncalls/invocation.h"
#include "capabilities/functioncalls/transfer.h"

/* `key` is NULL for kind http. Free `out`, which starts as zeros, whatever the result. */
bool request_build(const struct invocation *invocation, const char *key, struct outgoing *out,
                   struct error *err);
