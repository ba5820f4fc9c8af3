/* Where things are kept: the XDG data and config folders, or LEVI_HOME. */
#pragma once

#include "core/base/error.h"

/* In the data folder. It is no part of the store, or of a backup. */
#define HOME_AUTHENTICATOR "authenticator"
/* There too: a folder for each sandbox project, named by its id. */
#define HOME_SANDBOXES "projects"

/* Finds the data folder, which need not exist. */
bool home_find(struct error *err);
/* The path of `name` inside it. Needs home_find. */
char *home_path(const char *name) ALLOCATES;
/* Creates a folder inside it, or with "" itself, for the owner alone. Sets errno on failure. */
bool home_make(const char *name);
/* The path of `name` in the config folder, which need not exist. NULL when there is no home. */
char *home_config_path(const char *name);
/* Whether a path leads into either folder, by whatever links. */
bool home_contains(const char *path);

/* Finds out, from an open file in the data folder, whether other hosts may be using it. */
void home_survey(int fd);
bool home_is_shared(void);
