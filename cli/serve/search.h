/* Searching the documents and tools that an app was granted. */
#pragma once

#include "core/docs/doc.h"

/*
 * [{type, name, description}] of those that hold every word, whatever its case: first by name, then
 * by description, then by the rest of their text. `type` is a collection, "tool" or NULL for all.
 */
cJSON *search_index(struct doc *app, const char *words, const char *type, size_t limit,
                    struct error *err);
