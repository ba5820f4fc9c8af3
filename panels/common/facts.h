/* What the cards and the header say about a persona's draft, worked out only when it changes. */
#pragma once

#include "capabilities/policy.h"
#include "core/chat/route.h"
#include "tui/canvas/styled.h"

struct facts {
    enum route_state state;
    char *route;          /* "local/qwen3", or a few words on what is wrong */
    struct error problem; /* unless it is ready */
    long context;         /* the model's window, or 0 */
    size_t tools;         /* offered now */
    size_t shipped_tools; /* and with no panel open */
    bool counting;        /* those two are not known yet */
    bool no_tools;        /* its model takes none */
    bool trying_draft;    /* it, or a map or skill that it loads, has unsaved changes */
};

/* Valid until the next call. */
const struct facts *facts_of(struct doc *persona) ALLOCATES;
/* Of its prompt and maps. Apart from the rest, since it compiles them. */
long facts_tokens(struct doc *persona);
/* Grows with whatever else than documents and routes can change them. */
unsigned long facts_version(void);
/*
 * Whether to put off asking about its tools, which reads every functioncall, until after the first
 * frame. If so, facts_version moves soon.
 */
bool facts_must_wait(const struct policy *policy);
/* Such as "3 tools". Valid until the next call. */
const char *facts_tools(const struct facts *facts, bool as_shipped);
