/* What makes a map valid, beyond its schema. */
#pragma once

#include "core/base/json.h"

/* Gives each rule without an id one made from its text, so the same file gives the same ids. */
void map_complete(cJSON *map);
/* Links join two rules that exist and form no cycle, and only a `never` rule blocks tools. */
bool map_check(const cJSON *map, const cJSON **where, struct error *err);

/* The message suggests a near id. */
cJSON *map_rule(const cJSON *map, const char *id, struct error *err);
