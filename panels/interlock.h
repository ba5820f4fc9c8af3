/* The interlock: where a held call waits for the operator's yes or no. */
#pragma once

#include "tui/shell/panel.h"

extern const struct panel_ops interlock_panel;

/* For the operator, who then means the next keys for it. */
void interlock_focus(void);
/* Opens, refreshes or closes the panel to match the gate's holds. */
void interlock_sync(void *unused);
