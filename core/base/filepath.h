/* A file's path: its name, and where it lies in relation to another. */
#pragma once

#include "core/base/mem.h"

/* What follows the last slash, or all of it. */
const char *filepath_name(const char *path);
/* Like realpath, for a path whose end may be missing. */
char *filepath_real(const char *path) ALLOCATES;
/* What follows `top` in `path`, by their text alone; NULL if it lies elsewhere. */
const char *filepath_beneath(const char *top, const char *path);
/* Whether `inner` is `outer` or is under it, once links are followed. False if either is blank. */
bool filepath_lies_in(const char *inner, const char *outer);
