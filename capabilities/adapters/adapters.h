/* The adapters: built-in tools that need no page, named system.fn. */
#pragma once

#include "capabilities/toolsets.h"

extern const struct toolset time_tools, math_tools, text_tools, json_tools, web_tools;
extern const struct toolset weather_tools;
