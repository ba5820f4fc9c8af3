/* Deleting old runs, a slice at a time, once the operator has seen how many that is. */
#pragma once

#include "tui/shell/panel.h"

void pruning_ask(struct panel *panel, int unused);
/* A `why_not`. */
const char *pruning_busy(struct panel *panel);
