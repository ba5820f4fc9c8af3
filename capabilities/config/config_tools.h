/* The tools with which an agent sets up levi itself. */
#pragma once

#include "capabilities/config/proposal.h"

extern const struct toolset services_tool, minds_tool;

bool config_overview(struct call *call, struct error *err);
