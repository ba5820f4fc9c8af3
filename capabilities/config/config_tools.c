#include "capabilities/toolsets.h"

const struct toolset *const config_toolsets[] = {NULL};
