/* Where things are kept: the XDG data and config folders, or LEVI_HOME. */
#pragma once

#include "core/base/error.h"

/* Finds the folder and creates it, with `run` inside, for the owner alone. */
bool home_prepare(struct error *err);
/* The path of `name` inside it. Needs home_prepare. */
char *home_path(const char *name) ALLOCATES;
/* The path of `name` in the config folder, which need not exist. NULL when there is no home. */
char *home_config_path(const char *name);
