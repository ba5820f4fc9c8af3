/* The tools with which an agent sets up levi itself. */
#pragma once

#include "capabilities/config/proposal.h"

extern const struct toolset services_tool, minds_tool;

/* Each takes the arguments of its config_save_ tool. */
propose_fn config_propose_agent, config_propose_profile, config_propose_skill;

bool config_overview(struct call *call, struct error *err);
