/* Git's ignore rules, for a walk that goes down through folders and back up. */
#pragma once

#include "core/base/mem.h"

/* All zeros has no rules. */
struct ignore {
    VEC(struct ignore_rule) rules;
    size_t floor; /* the rules below it are an outer repository's, and do not apply */
};

struct ignore_mark {
    size_t count, floor;
};

/*
 * Adds the rules of an open folder, whose path, with its last slash, has `length` bytes. The mark
 * takes them away again. If it has a `.git`, a repository starts here.
 */
struct ignore_mark ignore_enter(struct ignore *ignore, int folder, size_t length, bool has_git);
void ignore_leave(struct ignore *ignore, struct ignore_mark mark);

/* For an entry of the folder that was entered last. `name` points into `path`. */
bool ignore_covers(const struct ignore *ignore, const char *path, const char *name, bool is_folder);
void ignore_free(struct ignore *ignore);
