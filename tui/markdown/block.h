/*
 * Markdown's block structure, a line at a time. md4c cannot stop and resume inside a block, so
 * this finds the blocks, in a state that can be copied, and md4c reads the text inside them.
 */
#pragma once

#include "core/base/text.h"

enum {
    /* Markers nested deeper than this are text. */
    BLOCK_DEPTH = 12,
    /* A longer line is taken in pieces, which bounds the work that one update repeats. */
    BLOCK_PIECE = 2048,
    CODE_INDENT = 4,
};

/* Bytes of the source, from `start` up to `end`. */
struct range {
    size_t start, end;
};

static inline bool is_among(char c, const char *set)
{
    return c && strchr(set, c);
}

enum container_kind {
    CONTAINER_QUOTE,
    CONTAINER_BULLET,
    CONTAINER_NUMBER,
};

struct container {
    enum container_kind kind;
    struct range marker;
    char task;          /* what is between a task's brackets, or 0 */
    int column, inside; /* where its marker and its content start in the source */
};

/* All zeros is the start of a text. */
struct blocks {
    struct container open[BLOCK_DEPTH];
    int depth;
    bool in_paragraph;
    struct {
        char mark; /* 0 outside a fence */
        size_t length;
        int column;
    } fence;
};

enum line_kind {
    LINE_BLANK,
    LINE_TEXT,
    LINE_HEADING,
    LINE_RULE,
    LINE_FENCE, /* its content is the info string */
    LINE_CODE,
    LINE_FENCE_END,
    LINE_INDENTED,
};

struct line {
    enum line_kind kind;
    size_t start, next;
    struct range content;
    int kept;      /* how many containers it continues; it opens the rest */
    int level;     /* of a heading */
    int indent;    /* columns beyond what its containers ask for */
    bool complete; /* more text cannot change it */
    bool cut;      /* it goes on past `next` */
};

/* The line at `at`, or a piece of it, as plain text. */
struct line block_piece(const char *text, size_t length, size_t at);
/* Reads the line at `at`, and moves `blocks` past it. */
struct line block_line(struct blocks *blocks, const char *text, size_t length, size_t at);
/* Reads the line at `at` if it is whole, and more text in the same containers. */
bool block_continues(const struct blocks *blocks, const char *text, size_t length, size_t at,
                     struct line *line);

struct range block_trim(const char *text, struct range range);
/* The language that a fence's info string names. */
struct range block_language(const char *text, struct range info);
