/* The record of firings, which is also their queue. Any process may read it. */
#pragma once

#include "capabilities/caller.h"
#include "core/automation/automation.h"

/*
 * A firing's `chain`, like a run's, lists what led to it. If an app began that, it starts with this
 * and the app's id, and no other app is told of it.
 */
#define BY_APP "app "
/* The id of the app that a run is for or that led to it, or NULL. */
char *firings_app_behind(int64_t run);

/*
 * {id, automation, time, status, by, ours}, with `run`, `ended`, `why` and `count` where
 * they apply. `status` is waiting, running, done, failed, cancelled, interrupted, or cut (a loop, a
 * storm or a full queue, `count` times). `by` is a trigger's type, or "hand". NULL if unknown.
 */
cJSON *firing_read(int64_t id);
/* The start of what its trigger gave, as JSON text. NULL if that was empty, or is not kept. */
char *firing_event(int64_t id, size_t characters);
/* The latest of those, newest first. With NULL, of every automation. */
cJSON *firings_history(const struct doc *automation, size_t most) ALLOCATES;
/* The same, less those that another app led to. `app` may be NULL. */
cJSON *firings_shown_to(const struct doc *app, const struct doc *automation, size_t most) ALLOCATES;

struct backlog {
    size_t count;
    int64_t oldest; /* on loop_wall's clock; 0 for none */
};
/* Those that wait to begin. With NULL, of every automation. */
struct backlog firings_waiting(const struct doc *automation);

/*
 * `changed` runs from the loop after this process queues, begins, ends or cuts off a firing, or
 * arms anything. Other processes are poked.
 */
void firings_observe(loop_fn *changed, void *context);
