/* Whether run_shell is offered, on what terms, and what its hold shows. */
#pragma once

#include "capabilities/call.h"

/* The body of the view's project, as far as it is trusted. */
const cJSON *shell_terms(struct view view);
double shell_seconds(const struct call *call);

bool shell_available(const struct tool *tool, struct view view, struct error *err);
bool shell_weigh(struct call *call, struct error *err);
