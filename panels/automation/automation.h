/* The Automation tab, and the HUD as a place where automations arm. */
#pragma once

#include "panels/catalogue/catalogue.h"

extern struct catalogue automation_tab;
/* The firings of the selected automation. */
extern const struct panel_ops firings_panel;

/* Appends how a firing went, such as "✓ done", and when it was. */
void firing_put(struct styled *out, const cJSON *firing);
