/* The inspector: the exact request, with its tokens by part and a way back to each source. */
#pragma once

#include "tui/shell/panel.h"

extern const struct panel_ops inspector_panel;

/* For the reply at a position of the current chat; past its end, for the next turn. */
void inspector_open(size_t position);
