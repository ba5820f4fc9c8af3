/* Whose memory a call means. */
#pragma once

#include "capabilities/call.h"

struct space {
    /* In the store: a persona's id, "operator" or "guest"; or by ids, APP/PERSONA or APP/. */
    char id[2 * ID_SIZE];
    struct doc *persona; /* NULL where there is none, or it was deleted */
    char name[1024];     /* what `of` would call it */
};

/*
 * An agent has its own, and another for each app. The operator has that of the persona at hand, or
 * the one named by `of`: PERSONA, app:APP or app:APP/PERSONA.
 */
bool space_of(const struct call *call, struct space *space, struct error *err);
/* [{of, was?, versions}] for every other memory that holds something. */
cJSON *space_others(const struct space *space) ALLOCATES;
