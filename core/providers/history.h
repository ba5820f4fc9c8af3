/* Turning a conversation as it happened into one that every provider accepts. */
#pragma once

#include "core/providers/exchange.h"

struct history {
    VEC(struct message *) messages;
};

/*
 * Copies the request's messages, so that:
 *  - no message is empty, and no two in a row have the same role;
 *  - every call is from a complete reply, with a unique id and an object for its arguments;
 *  - one tool message follows a reply with calls, and answers exactly those, in their order;
 *  - reasoning and opaque data remain only in complete replies by this provider and model.
 * Adding messages never changes how earlier ones are repaired, so prompt caches still hit.
 */
struct history history_repair(const char *provider, const struct request *request);
void history_free(struct history *history);
#define AUTO_HISTORY __attribute__((cleanup(history_free)))
