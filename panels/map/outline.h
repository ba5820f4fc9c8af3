/* The rules as a list, in the map's order. Its cursor is the selection. */
#pragma once

#include "tui/shell/panel.h"
#include "tui/widgets/list.h"

extern const struct panel_ops outline_panel;

struct scroll outline_draw(struct list *list, struct canvas canvas, bool focused);
/* Moves the selection by one of list_key's keys. */
bool outline_key(struct list *list, int key);
