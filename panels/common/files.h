/* Files that the operator names: writing to one, and completing a path. */
#pragma once

#include "core/base/json.h"

/* Appends what is to be written, which may depend on the file's name. */
typedef void files_content_fn(struct buf *out, const char *path, void *context);

/* Asks for a name, and never overwrites. Takes `context`, which it ends with free. */
void files_save(const char *title, const char *text, const char *suggestion,
                files_content_fn *content, void *context);

/* What follows the last slash. */
const char *files_last_part(const char *path);
/* The names that could stand for that part, a folder's with a slash. Hidden ones need its dot. */
cJSON *files_beside(const char *path) ALLOCATES;
/* A prompt's `complete`, for the path of a folder. */
void files_complete_folder(struct buf *path, struct buf *choices);
