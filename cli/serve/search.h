/* /index: searching the documents and tools that an app was granted. */
#pragma once

#include "cli/serve/visit.h"

/*
 * Answers [{type, name, description}] for those that hold every word of `q`, whatever its case:
 * first by name, then by description, then by the rest of their text.
 */
void search_index(struct visit *visit);
