/* Writing something to a file that the operator names. */
#pragma once

#include "core/base/buf.h"

/* Appends what is to be written, which may depend on the file's name. */
typedef void files_content_fn(struct buf *out, const char *path, void *context);

/* Asks for a name, and never overwrites. Takes `context`, which it ends with free. */
void files_save(const char *title, const char *text, const char *suggestion,
                files_content_fn *content, void *context);
