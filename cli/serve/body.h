/* Parsing, checking and digesting a request's body. A large one is read off the loop. */
#pragma once

#include "cli/serve/visit_state.h"

/*
 * Fills in the visit's `body` and `digest`, as its route asks, and calls `then`, perhaps before it
 * returns. A bad body is answered with 400 first. A visit that ends meanwhile gets no call.
 */
void body_read(struct visit_state *own, loop_fn *then);
