/*
 * What an app may write. Nobody is there to confirm it, so a change that could allow more either
 * leaves the document inert, as an import does, or is refused.
 */
#pragma once

#include "core/docs/doc.h"

/*
 * Between save_begin and save_end. `doc` is the saved one that `body` replaces, or NULL. Gives 0,
 * or the status of the refusal.
 */
int documents_write(struct doc *app, const struct doctype *type, struct doc *doc, cJSON *body,
                    struct error *err);
int documents_delete(struct doc *doc, struct error *err);
