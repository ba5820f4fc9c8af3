/* The gate's checks, which change nothing outside the call and are made again after a yes. */
#pragma once

#include "capabilities/call.h"

/* The tool that was asked for, if it is live and allowed. */
const struct tool *admission_tool(const struct call *call, struct error *err);
/* That, then the arguments, then the consequence. Sets the call's tool, arguments and hold. */
bool admission_check(struct call *call, struct error *err);
