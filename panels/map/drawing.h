/* Cards and wires, drawn where a layout puts them. Only what is in view costs anything. */
#pragma once

#include "panels/map/layout.h"
#include "panels/map/model.h"

enum zoom { ZOOM_OVERVIEW, ZOOM_COMPACT, ZOOM_FULL, ZOOMS };
/* The cards' size at a zoom, on a stage this wide. */
struct card_shape drawing_shape(enum zoom zoom, int width);

/* `origin` is the point of the layout that lands at the canvas's top left. */
void drawing_draw(struct canvas canvas, const struct map_model *model, const struct layout *layout,
                  enum zoom zoom, struct point origin);

/* A stretch of wire with its arrowhead, such as "══▶". */
void drawing_put_sample(struct styled *out, enum style style, enum link_kind kind);
