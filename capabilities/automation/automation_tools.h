/* The tools that list, fire and re-arm automations. */
#pragma once

#include "capabilities/tool.h"

/* The automation_state of each that is saved. */
cJSON *automation_states(void) ALLOCATES;
