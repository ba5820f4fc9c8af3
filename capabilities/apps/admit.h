/* Approving the app that a call's "name" argument names, as the two halves of an executor. */
#pragma once

#include "capabilities/call.h"

/* The hold shows all that the app asks for. Only the operator in person can answer an agent's. */
bool app_admit_weigh(struct call *call, struct error *err);
/* Refuses if the app was saved again since. */
bool app_admit_run(struct call *call, struct error *err);
