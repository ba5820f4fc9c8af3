/* Every built-in set of tools. A new one is a seed, a file, and a row in its folder's list. */
#pragma once

#include "capabilities/tool.h"

/* Each list, and the list of them, is ended by NULL. */
extern const struct toolset *const adapter_toolsets[], *const page_toolsets[];
extern const struct toolset *const skill_toolsets[], *const memory_toolsets[];
extern const struct toolset *const config_toolsets[], *const coding_toolsets[];
extern const struct toolset *const watch_toolsets[], *const mark_toolsets[];
extern const struct toolset *const *const toolsets[];

/* Gives core the checks and names that only this layer knows. */
void toolsets_connect(void);
