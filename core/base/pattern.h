/* Regular expressions in PCRE2's syntax, with a bound on the work that one may take. */
#pragma once

#include "core/base/error.h"

enum pattern_result { PATTERN_ABSENT, PATTERN_FOUND, PATTERN_FAILED };

/* Looks anywhere in the text. Fails on a bad pattern, or on one that would take too long. */
enum pattern_result pattern_search(const char *pattern, const char *text, struct error *err);
