/* The paths in a git index. No ignore rule hides a file that git already tracks. */
#pragma once

#include "core/base/buf.h"

/* All zeros tracks nothing. */
struct tracked {
    struct buf names;   /* each ends in a NUL */
    VEC(size_t) starts; /* in byte order, as the index has them */
};

/* Reads versions 2 to 4, with either hash. An index that it cannot read tracks nothing. */
void tracked_parse(struct tracked *tracked, const char *bytes, size_t length);
/* Whether it has that path, or any below it. */
bool tracked_has(const struct tracked *tracked, const char *path);
void tracked_free(struct tracked *tracked);
