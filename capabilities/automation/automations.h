/* Arms the saved automations of one runtime, and keeps them armed as they are saved again. */
#pragma once

#include "capabilities/automation/queue.h"

/* Reads nothing more than their names while there are none. */
void automations_start(enum runtime runtime);
/* After a poke, once the documents are fresh: takes up what others have left in the store. */
void automations_poked(void);
/* Disarms them all, and cancels this process's firings. */
void automations_stop(void);
/* Reads the documents again, and retries those that failed. Gives how many are armed here. */
size_t automations_rearm(void);

/*
 * {name, runtime, trigger, when, state, waiting}, and `why` or `next` (a time) where there is one.
 * `when` is the trigger in words. `state` is armed, unarmed (no process of its runtime is
 * running), stopped, inert, broken or unsaved.
 */
cJSON *automation_state(struct doc *automation) ALLOCATES;
/* That of each that is saved. */
cJSON *automation_states(void) ALLOCATES;

/*
 * Tells every automation whose trigger is of this type, such as "watch", and matches the data.
 * Takes `data`. Two events with the same `key` fire once, whichever process tells of them; NULL is
 * like no other. Gives how many listened. A HUD tells of its own events too, which fire in it:
 *   "panel"   {panel}  the name of a panel that opened
 *   "key"     {key}    as the keymap spells it, such as "alt+g" or "f9"
 *   "phrase"  {text}   a message that was sent from the composer
 */
size_t automations_tell(const char *trigger, const char *key, cJSON *data);

struct telling {
    size_t listeners;
    size_t refused;
    struct error why;  /* for the last of those */
    unsigned runtimes; /* in which a firing was queued */
};
/* As automations_tell, for an event of the trigger `event.by`. */
struct telling automations_tell_event(struct event event);

/*
 * Fires it by hand, from any process. Takes `data`, which may be NULL. `cause` is the run that
 * asks, or 0. A process that has it armed runs it. If there is none this one does, with `consent`
 * for its holds, and must last until it ends: see `ours` in firing_read. Gives the firing, or 0.
 */
int64_t automation_fire(struct doc *automation, cJSON *data, int64_t cause, enum consent consent,
                        struct error *err);

/* Gives core the checks that only this layer knows. */
void automations_connect(void);
