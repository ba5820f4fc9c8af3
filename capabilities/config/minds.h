/* The actions of the tool `minds`. A mind is a provider, and its fuel is a persona's cap. */
#pragma once

#include "capabilities/config/actions.h"

typedef bool minds_fn(struct call *call, struct error *err);

/* minds_facts.c: what providers and their servers say. */
minds_fn minds_list, minds_search, minds_check;
/* Every saved provider in brief, or without one, what `auto` would use. */
cJSON *minds_all(void) ALLOCATES;
/* Gives `repin` the price that the server lists now, and holds again to show it. */
minds_fn minds_repin_as_listed;

/* minds_fuel.c: who thinks with which, and at what cost. */
propose_fn minds_assign, minds_refill;
minds_fn minds_fuel, minds_spend;

/* minds_tool.c */
propose_fn minds_repin;
