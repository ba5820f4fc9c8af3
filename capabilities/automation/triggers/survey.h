/* What is at a path now, and the folders in which a change to that would show. Any thread. */
#pragma once

#include <stdint.h>

#include "core/base/error.h"

struct surveyed {
    char *path;
    uint64_t stamp; /* changes whenever the file does */
};

struct lookout {
    int watch;  /* inotify's */
    char *name; /* the one entry that matters there, or NULL for all */
};

struct survey {
    VEC(struct surveyed) files; /* by path */
    VEC(struct lookout) lookouts;
    uint64_t stamp; /* of them all, and their folders */
    int64_t time;   /* when it began, on loop_wall's clock */
    bool too_many;
    struct error problem; /* empty without one */
};

struct survey_order {
    const char *path;
    const char *glob;    /* for names in a folder, or NULL */
    const char *shunned; /* a folder that is never entered */
    int inotify;         /* or -1 */
    size_t most;         /* entries to read */
};

struct survey survey_take(struct survey_order order);
void survey_free(struct survey *survey);
/* Whether a name in a folder is one that editors and git keep for themselves. */
bool survey_ignores(const char *name);
