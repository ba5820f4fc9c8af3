/* The tools of each page. */
#pragma once

#include "capabilities/toolsets.h"

extern const struct toolset composer_tools, deck_tools, map_tools;
