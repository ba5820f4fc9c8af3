/* Times as people and models write them. SQLite reads the dates, so the store must be open. */
#pragma once

#include <stdint.h>

#include "core/base/error.h"

/*
 * Reads ISO 8601, local without a zone, or an age such as 7d, as milliseconds since 1970. A date
 * alone stands for its start, or with `as_end` for its end.
 */
bool moment_parse(const char *text, bool as_end, int64_t *ms, struct error *err);
