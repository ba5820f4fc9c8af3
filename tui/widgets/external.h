/* Editing a text in the user's own editor: $VISUAL, else $EDITOR, else vi. */
#pragma once

#include "core/base/error.h"

/* `text` is borrowed. When it is NULL, `problem` says why, and the old text stands. */
typedef void external_fn(void *context, const char *text, const char *problem);

/*
 * Lends the terminal to the editor, on a private temporary file whose name ends in `suffix`, such
 * as ".md". The loop keeps serving. `done` is called once, and before this returns if the editor
 * cannot start. `environment` is the child's, ends in NULL, and is not kept.
 */
void external_edit(const char *text, const char *suffix, char *const *environment,
                   external_fn *done, void *context);
/* Leaves a text in such a file for good. The caller frees the path; NULL on failure. */
char *external_keep(const char *text, const char *suffix, struct error *err);
/* Ends an edit that is under way, with what the editor has saved so far. */
void external_cancel(void);
