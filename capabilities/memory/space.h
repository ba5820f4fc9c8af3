/* Whose memory a call means. */
#pragma once

#include "capabilities/call.h"

struct space {
    /*
     * In the store: a persona's id, "operator" or "guest". Nothing else reads it, so a memory for
     * each app needs only another form, such as APP/PERSONA.
     */
    char id[ID_SIZE];
    struct doc *persona; /* NULL for the last two, and for one that was deleted */
};

/* An agent has its own. The operator has that of the persona at hand, or the one named by `of`. */
bool space_of(const struct call *call, struct space *space, struct error *err);
/* What `of` would call it. */
const char *space_name(const struct space *space);
/* [{of, was?, versions}] for every other memory that holds something. */
cJSON *space_others(const struct space *space) ALLOCATES;
