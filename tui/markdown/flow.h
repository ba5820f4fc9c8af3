/* Styled text, ready to wrap, that remembers where in the source it came from. */
#pragma once

#include "tui/canvas/styled.h"
#include "tui/markdown/block.h"

struct flow_origin {
    size_t at;
    struct range source;
};

/* All zeros is empty. */
struct flow {
    struct styled styled;
    VEC(struct flow_origin) origins;
    int column; /* in the source's line, for tab stops */
};

/* Adds text that the source does not spell out. Tabs become spaces. */
void flow_add(struct flow *flow, enum style style, const char *text, size_t length);
void flow_put(struct flow *flow, enum style style, const char *text);
void flow_repeat(struct flow *flow, enum style style, const char *text, int count);
/* Adds a range of the source. */
void flow_copy(struct flow *flow, enum style style, const char *source, struct range range);
/* Adds the bytes from `start` to `end` of other styled text. */
void flow_slice(struct flow *flow, const struct styled *from, size_t start, size_t end);

/* The offset in the source of byte `at`, or of the nearest before it that has one. */
size_t flow_source(const struct flow *flow, size_t at);

static inline size_t flow_length(const struct flow *flow)
{
    return flow->styled.text.length;
}

void flow_cut(struct flow *flow, size_t length);
void flow_free(struct flow *flow);
#define AUTO_FLOW __attribute__((cleanup(flow_free)))
