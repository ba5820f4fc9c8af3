/* Every built-in set of tools. A new one is a seed, a file, and a row in toolsets.c. */
#pragma once

#include "capabilities/tool.h"

/* Ended by NULL. */
const struct toolset *const *toolsets_all(void);
/* The scope of the page on which documents of this type are edited, or NULL. */
const char *toolsets_scope_of(const struct doctype *type);
/* Gives core the checks and names that only this layer knows. */
void toolsets_connect(void);
