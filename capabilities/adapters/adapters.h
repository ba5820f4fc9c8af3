/* The adapters: built-in tools that need no page, named system.fn. */
#pragma once

#include "capabilities/toolsets.h"

extern const struct toolset time_tools;
