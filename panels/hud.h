/* The HUD: the shell, with levi's tabs, panels and global commands. */
#pragma once

#include "tui/shell/shell.h"

/* Runs until the operator leaves. Either name may be NULL. The store must be open. */
bool hud_run(const char *persona, const char *map, struct error *err);

/* What automations call a panel: its tab's name, such as "runs", or else its own. */
const char *hud_panel_name(const struct panel_ops *ops);
/* Opens a tab or a view by that name, and leaves the focus where it is if it can. */
void hud_show(const char *name);

/* Visits every command, the panels' too. Needs no terminal. */
void hud_each_command(command_visit_fn *visit, void *context);
/* Applies config.yaml, as hud_run does. `problems` is an array that gains what is wrong. */
void hud_configure(cJSON *problems);
