/* A chat as text in a pager. What can no longer change is written once. */
#pragma once

#include "panels/composer/chat.h"
#include "tui/widgets/pager.h"

/* All zeros is ready. */
struct transcript {
    struct pager pager;
    bool verbose; /* whole arguments and answers, and reasoning */

    unsigned long epoch, version, stamp;
    size_t messages, asides, bytes; /* written for good */
};

/* Brings the pager up to date. */
void transcript_update(struct transcript *transcript, const struct chat *chat);
