/* Starts and ends the HUD, and wires the shell to the store, the gate and the page tools. */
#pragma once

#include "tui/shell/shell.h"

/* Runs until the operator leaves. Either name may be NULL. The store must be open. */
bool hud_run(const char *persona, const char *map, struct error *err);

/* Visits every command, the panels' too. Needs no terminal. */
void hud_each_command(command_visit_fn *visit, void *context);
/* Applies config.yaml, as hud_run does. `problems` is an array that gains what is wrong. */
void hud_configure(cJSON *problems);
