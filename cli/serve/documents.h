/* /db: the saved documents of every type, with their revisions as ETags. */
#pragma once

#include "cli/serve/visit.h"

/* Saves the visit's body, and answers. Only a path with a {name} may replace a document. */
void documents_save(struct visit *visit, const struct doctype *type);
