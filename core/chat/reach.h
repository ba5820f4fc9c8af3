/* From a persona to a provider that is ready to be asked, with the look-ups that this can take. */
#pragma once

#include "core/chat/route.h"

struct reach_result {
    const struct endpoint *endpoint; /* with its model; NULL on failure */
    bool no_provider;                /* rather than one that failed */
    struct error problem;
};

/* Set the first six and zero the rest. It must stay where it is until it is done. */
struct reach {
    struct doc *persona;
    struct view view;
    const char *model; /* in place of the persona's, or NULL */
    void (*done)(void *context, const struct reach_result *result); /* once, from the loop */
    void *context;
    bool quiet; /* asks for the list only if no model is named */

    struct timer opening;
    struct lookup *lookup;
    bool searched, listed; /* each look-up is made once */
    bool doubted;
    bool recalled;        /* the model is from a stored list, and may be gone */
    struct error failure; /* of the list */
};

void reach_start(struct reach *reach);
/* After a recalled model was refused: starts again, from the server's own list. */
void reach_again(struct reach *reach);
/* Does nothing once it is done. */
void reach_cancel(struct reach *reach);
