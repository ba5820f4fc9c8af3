/* The capabilities view: what is live, what was only seen, and why each tool is offered or not. */
#pragma once

#include "tui/shell/panel.h"

extern const struct panel_ops capabilities_panel;
