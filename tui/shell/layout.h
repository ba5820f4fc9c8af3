/* Shares the screen out among the open panels. */
#pragma once

#include "tui/shell/stack.h"

/* Sets every slot's place inside `body`, and gives the rail's. */
struct rect layout_panels(struct rect body, int rail_width);
