/* Between Markdown and a map's rules. */
#pragma once

#include "core/base/json.h"

/* Adds a rule to `map` for each bullet, heading, paragraph, table and code block, in order. */
void rule_text_split(cJSON *map, const char *text);
/* The reverse. A kind is spelt out only where the words and their place would not give it. */
void rule_text_join(struct buf *out, const cJSON *map);

/* Reads a map as the compiler wrote it, name and links too. False, adding nothing, for other text.
 */
bool rule_text_decompile(cJSON *map, const char *text);
