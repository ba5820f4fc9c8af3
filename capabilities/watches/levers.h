/* Levers: the tools that keep a box running. seeds/tools/levers.yaml says what each remedies. */
#pragma once

#include "capabilities/call.h"

extern const struct toolset lever_tools;

/* The names of those that may be pulled for a red watch on this metric. Never a grave one. */
cJSON *levers_for(const char *metric) ALLOCATES;
/* The latest 50 pulls, oldest first: [{time, lever, subject, by, run}]. */
cJSON *levers_pulled(void) ALLOCATES;

/* For the levers themselves. */
void levers_journal(const struct call *call);
bool rehome_weigh(struct call *call, struct error *err);
bool rehome_run(struct call *call, struct error *err);
