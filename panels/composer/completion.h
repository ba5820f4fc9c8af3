/* Completing `/TOOL` from the tools that are live, and `@path` from the files. */
#pragma once

#include "tui/widgets/editor.h"
#include "tui/widgets/list.h"

/* All zeros offers nothing. */
struct completion {
    VEC(struct candidate {
        char *label;
        bool is_tool; /* or else a path */
        int score;
        int order;
        uint64_t hits;
    }) candidates;
    unsigned long changes; /* the input's, and its cursor, when these were found */
    size_t cursor;
    unsigned long scopes;
    size_t start; /* of the word in the input */
    bool whole;   /* that word already names a tool or a file */
    struct list list;
};

/* Whether the text is a call. A path, such as /etc/hosts, is a message. */
bool completion_is_call(const char *text);

/* Finds the candidates for the word under the cursor. */
void completion_update(struct completion *completion, const struct editor *input);
void completion_clear(struct completion *completion);
/* Puts the chosen one in the input: a tool with its required arguments to fill in, or a path. */
void completion_accept(struct completion *completion, struct editor *input);
void completion_draw(struct completion *completion, struct canvas canvas);
