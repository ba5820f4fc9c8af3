/* Git's ignore rules, for a walk that goes down through folders and back up. */
#pragma once

#include "core/base/mem.h"

enum ignored {
    IGNORED_NOT,
    IGNORED_BUT_TRACKED, /* for a folder: something in it is */
    IGNORED_WHOLLY,
};

struct ignore_mark {
    size_t rules;
    struct repository *repository;
    bool in_ignored;
};

/* All zeros has no rules. */
struct ignore {
    VEC(struct ignore_rule) rules;
    struct repository *repository; /* the innermost, or NULL */
    bool in_ignored;
};

struct ignore_folder {
    int fd;
    size_t length; /* of its path, with the last slash */
    bool has_git;  /* so a repository starts here, and the rules from above stop */
    enum ignored ignored;
};

/* Adds a folder's rules. The mark takes them away again. */
struct ignore_mark ignore_enter(struct ignore *ignore, struct ignore_folder folder);
void ignore_leave(struct ignore *ignore, struct ignore_mark mark);

/* For an entry of the folder that was entered last. `name` points into `path`. */
enum ignored ignore_judge(struct ignore *ignore, const char *path, const char *name,
                          bool is_folder);
void ignore_free(struct ignore *ignore);
