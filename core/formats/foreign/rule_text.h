/* Between Markdown and a map's rules. */
#pragma once

#include "core/base/json.h"

/*
 * Adds a rule to `map` for each bullet, heading, paragraph, table and code block, in order.
 * Returns the end of the text, or the place at which it passes the limit that `err` names.
 */
const char *rule_text_split(cJSON *map, const char *text, struct error *err);
/* The reverse. A kind is spelt out only where the words and their place would not give it. */
void rule_text_join(struct buf *out, const cJSON *map);

/*
 * Reads a map as the compiler wrote it, name and links too, and returns as rule_text_split does.
 * NULL, adding nothing, for other text.
 */
const char *rule_text_decompile(cJSON *map, const char *text, struct error *err);

/*
 * Appends to a joined text a closing section on the map's links, tools and blocks, if it has any.
 * False if they could not be read back from it.
 */
bool rule_relations_write(struct buf *text, const cJSON *map);
/* Splits a text that ends in such a section, and returns its end. NULL, adding nothing, otherwise.
 */
const char *rule_relations_read(cJSON *map, const char *text);
