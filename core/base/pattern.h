/* Regular expressions in PCRE2's syntax, with a bound on the work that one may take. */
#pragma once

#include <stdatomic.h>

#include "core/base/error.h"

enum pattern_result { PATTERN_ABSENT, PATTERN_FOUND, PATTERN_FAILED };

/* Looks anywhere in the text. Fails on a bad pattern, or on one that would take too long. */
enum pattern_result pattern_search(const char *pattern, const char *text, struct error *err);

enum pattern_option { PATTERN_LITERAL = 1, PATTERN_CASELESS = 2 };

/* One that is compiled to machine code, to look through many lines. NULL if it is not valid. */
struct pattern *pattern_compile(const char *text, unsigned options, struct error *err);
/* Accepts NULL. */
void pattern_free(struct pattern *pattern);

/* One thread's use of a pattern. It gives up, as if nothing were left, once `*stop` is set. */
struct scanner *scanner_new(const struct pattern *pattern, const atomic_bool *stop) ALLOCATES;
void scanner_free(struct scanner *scanner);

/* Offsets into the bytes. A line's end leaves out its LF or CRLF. */
struct found_line {
    size_t start, match, end;
};

/* The bytes need not be UTF-8, and must last until the next start. */
void scanner_start(struct scanner *scanner, const char *bytes, size_t length);
/* The next line that matches on its own. Fails on one that would take too long. */
enum pattern_result scanner_next(struct scanner *scanner, struct found_line *line);
