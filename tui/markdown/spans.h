/* What is inside a block: emphasis, code, links and entities, read by md4c. */
#pragma once

#include "tui/markdown/flow.h"

/* The end of a word outside any span: in the source, and in the flow. Zeros when there is none. */
struct spans_stop {
    size_t source, flow;
};

struct spans_result {
    struct spans_stop last;
    struct spans_stop sure; /* the last before which more text can change nothing */
    bool open;              /* it has a marker that more text could pair with */
};

/*
 * Adds consecutive lines of one paragraph to the flow, with line ends between them. In a table's
 * cell, `\|` is a bar even in code.
 */
struct spans_result spans_read(struct flow *flow, enum style style, const char *source,
                               const struct range *lines, size_t count, bool in_cell);
