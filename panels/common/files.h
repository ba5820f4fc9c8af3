/* Files that the operator names: writing to one, and completing a path. */
#pragma once

#include "core/base/json.h"

/* Asks for a name, and never overwrites. Takes `text`. */
void files_save(const char *title, char *text);
/* Its two steps. The first gives the path, or NULL if that is taken or could not be written. */
char *files_new_path(const char *name, struct error *err);
/* A worker may do this one. */
bool files_write(const char *path, const char *text, size_t length, struct error *err);

/* The names that could end the path, a folder's with a slash. Hidden ones need their dot typed. */
cJSON *files_beside(const char *path) ALLOCATES;
/* A prompt's `complete`, for the path of a folder. */
void files_complete_folder(struct buf *path, struct buf *choices);
