#include "capabilities/pages/pages.h"

const struct toolset *const page_toolsets[] = {&composer_tools, &deck_tools, &map_tools, NULL};
