/* The gate's checks, which change nothing outside the call and are made again after a yes. */
#pragma once

#include "capabilities/call.h"

/* The tool that was asked for, if it is live and allowed. */
const struct tool *admission_tool(const struct call *call, struct error *err);
/* That, then the arguments, then the tool's own weighing, which may be deferred. */
bool admission_check(struct call *call, struct error *err);
/* Once it is weighed: settles its consequence and its hold. */
void admission_conclude(struct call *call);

/* Parses long arguments, so that no check has to. Later calls wait behind it in the backlog. */
void admission_read_ahead(struct call *call);
/* For a call that is ending. */
void admission_leave(struct call *call);
