/* What was spent, by day, persona and model. tab.h declares its panel. */
#pragma once

#include "tui/canvas/styled.h"

/* A few words and a sparkline, for a draw. Nothing if nothing was spent. */
void spending_put_glance(struct styled *out);
