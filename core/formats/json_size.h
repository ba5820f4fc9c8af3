/* Bounds on JSON from outside, whose tree can take forty times the memory of its text. */
#pragma once

#include "core/base/json.h"

enum { JSON_VALUES = 1000 * 1000, JSON_DEPTH = CJSON_NESTING_LIMIT };

/* Allocates nothing, and leaves faults of syntax to the parser. */
bool json_size_check(const char *bytes, size_t length, struct error *err);
