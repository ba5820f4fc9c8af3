/* Where things are kept: the XDG data folder, or LEVI_HOME. */
#pragma once

#include "core/base/error.h"

/* Finds the folder and creates it, with `run` inside, for the owner alone. */
bool home_prepare(struct error *err);
/* The path of `name` inside it. Needs home_prepare. */
char *home_path(const char *name) ALLOCATES;
