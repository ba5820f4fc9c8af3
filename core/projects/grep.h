/* Looking for a pattern in a project's files, on as many threads as care to help. */
#pragma once

#include "core/base/pattern.h"
#include "core/projects/walk.h"

enum { GREP_LARGEST_MIB = 64 };

struct grep_terms {
    const struct pattern *pattern;
    size_t limit;    /* of matches */
    size_t context;  /* lines on each side of one */
    bool names_only; /* each file counts as one match */
};

/* What was passed over. Binary files and symbolic links go uncounted. */
enum skip { SKIP_SECRET, SKIP_LARGE, SKIP_UNREADABLE, SKIP_SLOW, SKIP_KINDS };

/* Valid text: `path:12:a match`, `path-13-its context`, or only the path. */
struct grep_line {
    char *text;
    bool is_match;
    bool opens; /* the first line of a match and its context */
};

struct grep_findings {
    VEC(struct grep_line) lines;
    size_t matches, files; /* `files` is how many were read */
    size_t skipped[SKIP_KINDS];
    bool more; /* there is a match past the limit */
};

/* The plan and the pattern must outlast it. The plan's `stop` ends it early. */
struct grep *grep_new(const struct walk_plan *plan, struct grep_terms terms) ALLOCATES;
/* Works until nothing is left. Call it from any number of threads at once. */
void grep_work(struct grep *grep);
/* Once, when they have all returned. It is the same however many there were. Owned by the search.
 */
const struct grep_findings *grep_findings(struct grep *grep);
/* Accepts NULL. */
void grep_free(struct grep *grep);
