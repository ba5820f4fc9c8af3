/* Hearing that the record of runs has changed, in this process or another. Nothing polls. */
#pragma once

#include "core/loop/loop.h"

/* Lives in its owner, who sets the first two. Stop it before freeing it. */
struct follower {
    loop_fn *changed;
    void *context;
    struct follower *next;
};

/*
 * `changed` runs from the loop, about ten times a second at most for each writer, and when the
 * process of a run that was read as running dies. Other processes are heard only after
 * peers_listen, as in the HUD. Both may be called twice.
 */
void follow_start(struct follower *follower);
void follow_stop(struct follower *follower);

/* For writers: followers hear of it soon. */
void follow_note_change(void);
/* The same, and other processes are told now, since this one may be about to end. */
void follow_note_end(void);
