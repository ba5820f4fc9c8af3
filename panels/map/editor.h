/* The Maps tab. */
#pragma once

#include "tui/shell/panel.h"

extern const struct panel_ops map_editor_panel;

/* Opens the editor's panel of this name, without taking focus. */
void map_editor_show(const char *name);
