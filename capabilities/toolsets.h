/* Every built-in set of tools. A new one is a file, a line here and a row in tool.c. */
#pragma once

#include "capabilities/tool.h"

extern const struct toolset time_tools, composer_tools, deck_tools, map_tools;
