/* The past and the unsaved present of the document on stage. */
#pragma once

#include "tui/shell/panel.h"

/* Its revisions, and its draft's single changes. */
extern const struct panel_ops history_panel, review_panel;
