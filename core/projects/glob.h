/* Wildcards for paths, the same in every locale. Matching never takes exponential time. */
#pragma once

#include "core/base/error.h"

/* `*`, `?` and `[a-z]` stay within a name. `**` as a whole name stands for any run of folders. */
bool glob_match(const char *pattern, const char *path);
/* As git has it: `?` and `[a-z]` take a byte, and not a character. */
bool glob_match_bytes(const char *pattern, const char *path);

/* A user's choice of files. All zeros chooses every file. */
struct globs {
    VEC(char *) patterns;
    bool negated;
};

/*
 * Adds `{a,b}` for either and a leading `!` for the rest. A pattern with no slash is for a name at
 * any depth, and one that ends in a slash for all that is in that folder. Free it even on failure.
 */
bool globs_parse(struct globs *globs, const char *text, struct error *err);
/* The pattern may be written from the start of `path`, or from `skipped` bytes into it. */
bool globs_choose(const struct globs *globs, const char *path, size_t skipped);
void globs_free(struct globs *globs);
