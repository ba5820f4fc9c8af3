/* Shares the screen out among the open panels. */
#pragma once

#include "tui/shell/stack.h"

/* Sets every slot's place inside `body`, and gives the rail's. */
struct rect layout_panels(struct rect body, int rail_width);

/*
 * The columns of the stage's canvas between the floats, or between those that want its whole
 * height. Floats leave a stage as many as its `width`, unless it is too narrow for that.
 */
struct rect layout_between_floats(struct rect stage, bool tall_only);
