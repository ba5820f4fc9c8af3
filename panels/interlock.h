/* The interlock: where a held call waits for the operator's yes or no. */
#pragma once

#include "tui/shell/panel.h"

extern const struct panel_ops interlock_panel;

/* From now on, also offers the holds that wait in the store. Pokes must reach holds_collect. */
void interlock_follow_store(void);
/* If it shows one of those, refuses that and is true. */
bool interlock_refuse_stored(void);

/* For the operator, who then means the next keys for it. */
void interlock_focus(void);
/* Opens, refreshes or closes the panel to match the holds that wait. */
void interlock_sync(void *unused);
