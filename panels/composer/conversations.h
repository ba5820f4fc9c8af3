/* The stored conversations: resume, search, rename, delete and export. */
#pragma once

#include "tui/shell/panel.h"

extern const struct panel_ops conversations_panel;

/* Reads the list again, if it is open. */
void conversations_reload(void);
