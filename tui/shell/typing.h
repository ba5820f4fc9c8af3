/* The shell's commands for whichever editor has focus. Inside the shell only. */
#pragma once

#include "tui/shell/panel.h"

bool typing_has_folds(struct panel *unused);
void typing_unfold(struct panel *unused, int value);

bool typing_can_go_outside(struct panel *unused);
const char *typing_outside_hint(struct panel *unused);
void typing_edit_outside(struct panel *unused, int value);

void typing_switch_vi(struct panel *unused, int value);
