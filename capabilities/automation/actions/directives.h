/*
 * Directives: what actions ask of open HUDs. Each is {id, type, props, from, run}, with `app` (its
 * id) if one caused it. They are events of their runs, and so are pruned and purged with those.
 */
#pragma once

#include "capabilities/call.h"

/* A HUD keeps its own, and any other process tells them all. False when no HUD is open. */
bool directive_send(const struct call *call, const char *type, const cJSON *props);

/* Makes this process an open HUD. `obey` gets each directive from now on. */
void directives_obey(void (*obey)(const cJSON *directive));
bool directives_obeyed_here(void);

/* The id of the latest, or 0. */
int64_t directives_latest(void);
/* Those after an id, oldest first: at most the latest hundred. */
cJSON *directives_since(int64_t id) ALLOCATES;
/* `sent` runs when there may be new ones. */
void directives_observe(loop_fn *sent, void *context);
/* After a poke. Costs nothing while nobody listens. */
void directives_poked(void);
