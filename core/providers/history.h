/* Turning a conversation as it happened into one that every provider accepts. */
#pragma once

#include "core/providers/exchange.h"

/* The member of a part's opaque object that holds the binding of the request that it answered. */
#define HISTORY_BOUND "bound"

enum { HISTORY_BINDING_SIZE = 17 };

struct history {
    struct messages messages;
    /* A digest of the system text, tools and messages; empty unless the model binds thinking. */
    char binding[HISTORY_BINDING_SIZE];
};

/*
 * Copies the request's messages, so that:
 *  - no message is empty, and no two in a row have the same role;
 *  - every call is from a complete reply, with a unique id and an object for its arguments;
 *  - one tool message follows a reply with calls, and answers exactly those, in their order;
 *  - reasoning and opaque data remain only in complete replies by this provider and model,
 *    and signed thinking that is bound to a prefix only while that prefix is unchanged;
 *  - an attached file is text, and so are calls and results when no tools are offered;
 *  - the user has the first and the last turn, if the dialect needs that.
 * While tools are offered, adding messages never changes how earlier ones are repaired, so prompt
 * caches still hit.
 */
struct history history_repair(const struct endpoint *endpoint, const struct request *request);
void history_free(struct history *history);
#define AUTO_HISTORY __attribute__((cleanup(history_free)))
