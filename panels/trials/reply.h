/* What an attempt's model said and called, laid out as it streams. All zeros is empty. */
#pragma once

#include "capabilities/trials/batch.h"
#include "tui/canvas/styled.h"
#include "tui/markdown/markdown.h"

struct reply {
    struct markdown *markdown;
    struct buf text;
    size_t message, part, byte; /* how far it has been copied */
    size_t laid; /* how much of the text is laid out; a long one takes several frames */
    int width;
};

/* With `asked`, the trial's own messages come first. Always pass the same attempt. */
void reply_update(struct reply *reply, const struct attempt *attempt, bool asked, int width);
void reply_free(struct reply *reply);
/* Its time, tokens and cost. */
void reply_put_figures(struct styled *out, const struct attempt *attempt);
