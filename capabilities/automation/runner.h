/* Runs the firings that wait in the store: one at a time for each automation, a step at a time. */
#pragma once

#include "capabilities/automation/queue.h"

/* From now on it takes any firing of this runtime, and not only those meant for this process. */
void runner_serve(enum runtime runtime);
/* What becomes of holds in the firings that it takes from now on. At first they are asked. */
void runner_consent(enum consent consent);
/* Soon: begins what can begin, and ends what was stopped, or left by a process that died. */
void runner_look(void);
/* Cancels this process's firings. Those that another could run go on waiting. */
void runner_stop(void);
