/* The tools that list, fire and re-arm automations. */
#pragma once

#include "capabilities/tool.h"
