/* The live registry: which pages are open now, and which were open earlier. Nothing is stored. */
#pragma once

#include "core/base/json.h"
#include "core/loop/loop.h"

#define SCOPE_DECK "ai:hud"
#define SCOPE_MAP_EDITOR "ai:map-editor"
#define SCOPE_COMPOSER "ai:composer"

enum scope_state { SCOPE_UNSEEN, SCOPE_LIVE, SCOPE_SEEN };

/* The scope must be declared in seeds/tools. Opening and closing nest. */
void scope_open(const char *scope);
void scope_close(const char *scope);
enum scope_state scope_state(const char *scope);

/* [{surface, briefing}] for the live ones, in an order that does not depend on opening. */
cJSON *scopes_live(void) ALLOCATES;
/* Grows whenever one opens or closes. */
unsigned long scopes_version(void);
/* `changed` runs each time, and must open and close none itself. */
void scopes_observe(loop_fn *changed);
