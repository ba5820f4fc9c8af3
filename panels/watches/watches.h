/* The Watches tab, and the monitor, which opens over any tab. */
#pragma once

#include "panels/catalogue/catalogue.h"

extern struct catalogue watches_tab;
extern const struct panel_ops monitor_panel;
