/* What the fuzz targets share. Each defines fuzz_input, and dies when a promise is broken. */
#pragma once

#include "core/base/json.h"
#include "core/base/text.h"

/* A NUL follows the bytes. */
void fuzz_input(const char *bytes, size_t length);

#define REQUIRE(promise) ((promise) ? (void)0 : die("%s:%d: %s", __FILE__, __LINE__, #promise))

/* The next line of the input, as text, and moves *at past it. "" at the end. */
char *fuzz_line(const char **at, const char *end) ALLOCATES;
/* All that is left, as text. */
char *fuzz_rest(const char *at, const char *end) ALLOCATES;
/* The first time, binds the tools and opens an empty store in the target's own folder. */
void fuzz_store(const char *target);
/* Runs the loop until nothing is due at once. */
void fuzz_settle(void);

void fuzz_same(const char *text, const char *wanted);
void fuzz_same_json(const cJSON *json, const cJSON *wanted);
/* Valid UTF-8 but for TEXT_NUL, as all text inside the program is. NULL passes. */
void fuzz_text(const char *text);
/* The same for every key and string. */
void fuzz_tree(const cJSON *json);
/* Valid UTF-8 that a terminal only shows. */
void fuzz_harmless(const char *text, size_t length);

/* The size of the next read, from 1 to `left`. The same input is always split the same way. */
size_t fuzz_piece(size_t left);
/* Gives the bytes to `feed` whole or in pieces, each with nothing readable after it. */
void fuzz_feed(const char *bytes, size_t length, bool split,
               void (*feed)(void *context, const char *bytes, size_t length), void *context);
