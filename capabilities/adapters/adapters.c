#include "capabilities/adapters/adapters.h"

const struct toolset *const adapter_toolsets[] = {&time_tools, NULL};
