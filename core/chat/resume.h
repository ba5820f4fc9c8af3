/* Going on with a turn that a crash cut off, in the same run and from its stored conversation. */
#pragma once

#include "core/chat/turn.h"

/* Whether resume_claim would take it. */
bool resume_possible(int64_t run);

/*
 * Makes the run this process's, which only one can do, and fills in the setup's conversation (the
 * caller's to free), `replaces` and `run`. Start the turn with no message. A call that
 * had no result is never made: its result tells the model that it may have acted. *model, the
 * caller's too, is the one that the run used, or NULL if the persona has another provider by now.
 */
bool resume_claim(int64_t run, struct turn_setup *setup, char **model, struct error *err);
/* A turn that comes to nothing leaves its run interrupted. This takes it back, if nobody has. */
bool resume_reclaim(int64_t run);
