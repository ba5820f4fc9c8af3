/* A page as text to read. One pass and no tree, so no markup can make it slow or deep. */
#pragma once

#include "core/base/buf.h"

struct readable {
    struct buf title, text; /* headings, lists and code are marked as in Markdown */
};

/* With a `base` address, links are kept as [words](address). The caller frees both buffers. */
struct readable html_read(const char *html, const char *base);
