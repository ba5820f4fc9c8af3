/* /db: the saved documents of every type, with their revisions as ETags. */
#pragma once

#include "cli/serve/visit.h"

/* Answers with the page of summaries that the query asks for. */
void documents_list(struct visit *visit, const struct doctype *type);
/* Saves the visit's body, and answers. Only a path with a {name} may replace a document. */
void documents_save(struct visit *visit, const struct doctype *type);
