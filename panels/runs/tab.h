/* The Runs tab: the list of runs, one run's timeline, and what they cost. */
#pragma once

#include "tui/shell/shell.h"

extern const struct panel_ops runs_tab, timeline_panel, spending_panel;
/* The same list over another tab, for the project whose name is its `open` argument. */
extern const struct panel_ops project_runs_panel;

/* Lays a run's timeline over the present tab. Esc closes it. */
void timeline_open(int64_t run);
