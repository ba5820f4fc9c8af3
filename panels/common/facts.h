/* What the cards and the header say about a persona's draft, worked out only when it changes. */
#pragma once

#include "core/chat/route.h"
#include "tui/canvas/styled.h"

struct facts {
    enum route_state state;
    char *route;          /* "local/qwen3", or a few words on what is wrong */
    struct error problem; /* unless it is ready */
    long tokens;          /* of its prompt and maps */
    long context;         /* the model's window, or 0 */
    size_t tools;         /* offered now */
    size_t shipped_tools; /* and with no panel open */
    bool no_tools;        /* its model takes none */
    bool trying_draft;    /* it, or a map that it loads, has unsaved changes */
};

/* Valid until the next call. */
const struct facts *facts_of(struct doc *persona) ALLOCATES;
