#include "capabilities/toolsets.h"

const struct toolset *const memory_toolsets[] = {NULL};
