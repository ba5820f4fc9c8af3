/* The rows above and below the map. */
#pragma once

#include "panels/map/viewport.h"

/* Its name, users, size and warnings. */
void status_draw_summary(struct canvas row, const struct map_model *model);
/* The selected rule's warning or words, what the wires mean, and where there is more. */
void status_draw_selection(struct canvas row, const struct map_model *model,
                           const struct viewport *viewport);
