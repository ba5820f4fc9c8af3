/* The commands that work in every tab: save, undo, cancel, quit, and those that open views. */
#pragma once

#include "tui/shell/panel.h"

extern const struct command global_commands[];
