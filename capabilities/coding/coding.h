/* The coding agent's tools. They exist only where the caller's view has a project. */
#pragma once

#include "capabilities/toolsets.h"

extern const struct toolset find_tools, file_tools, shell_tools;

/* For their `implied` and `available`. */
bool coding_implied(const cJSON *persona, struct view view);
bool coding_available(const struct tool *tool, struct view view, struct error *err);
