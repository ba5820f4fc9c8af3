/* Rows of JSON in the table `state`, for what is too small to deserve a table. */
#pragma once

#include "core/base/json.h"

/* The caller owns it. NULL when there is no such row. */
cJSON *state_get(const char *key);
/* NULL removes the row. Does nothing to a store that is open only for reading. */
void state_put(const char *key, const cJSON *value);
