/* Which processes have automations armed, so that any other can say so. */
#pragma once

#include "core/automation/automation.h"

/* `broken` says, by an automation's id, why it is not armed here. NULL withdraws this process. */
void presence_publish(enum runtime runtime, const cJSON *broken);
/* The same from a living process of that runtime, or NULL. The caller owns it. */
cJSON *presence_read(enum runtime runtime);
/* Says that there is none. */
const char *presence_lacking(enum runtime runtime);
