/* Themes by name: the user's, in themes/ in the config folder, and then the built-in ones. */
#pragma once

#include "tui/canvas/theme.h"

/* Reads one file at most. False when there is no such theme. `problems` is as in struct config. */
bool themes_load(const char *name, struct theme *out, cJSON *problems);
/* Reads them all. Gives an object from each name to its description, the built-in ones first. */
cJSON *themes_list(cJSON *problems) ALLOCATES;
