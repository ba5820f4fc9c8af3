/* Line differences between texts, and between documents as their YAML. */
#pragma once

#include "core/base/json.h"

struct diff_line {
    char mark;        /* ' ', '-' or '+' */
    const char *text; /* inside the text it came from, without the line end */
    size_t length;
};

struct diff {
    VEC(struct diff_line) lines;
    size_t added, removed;
};

/* Every line of both texts, which must outlive the result. */
struct diff diff_lines(const char *before, const char *after);
/* The same with the line ends kept, so that the pieces add up to either text exactly. */
struct diff diff_whole_lines(const char *before, const char *after);
/* The same for words and the spaces between them, which `lines` then holds. */
struct diff diff_words(const char *before, const char *after);
void diff_free(struct diff *diff);
#define AUTO_DIFF __attribute__((cleanup(diff_free)))

/* As diff_documents, for two texts, with "@@ line N". */
void diff_texts(struct buf *out, const char *before, const char *after);
/* The same for lines that are already compared. */
void diff_print(struct buf *out, const struct diff *diff);

/* Appends `base` with both sides' changes. False if they change the same lines differently. */
bool diff_merge(struct buf *out, const char *base, const char *ours, const char *theirs);

/*
 * Appends the changed lines, each after its mark, with some context. A line "@@ field" starts
 * each stretch. Either document may be NULL.
 */
void diff_documents(struct buf *out, const cJSON *before, const cJSON *after);
