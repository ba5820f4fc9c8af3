/* Try: the last message again, to the draft on stage, as shipped and without history. */
#pragma once

#include "tui/shell/panel.h"

void try_again(struct panel *panel, int unused);
bool try_is_showing(struct panel *panel);
/* Back to the conversation, and the panel, that the operator was in. */
void try_leave(struct panel *panel, int unused);
