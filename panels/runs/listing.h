/* The runs that a panel has read so far: newest first, under a typed filter, and kept current. */
#pragma once

#include "core/runs/follow.h"
#include "core/runs/runs.h"
#include "tui/widgets/list.h"

/* All zeros has read nothing. */
struct runs_listing {
    struct runs_page page;
    struct list list;
    struct error problem; /* with the filter; its text is empty when there is none */
    struct timer reading; /* armed while it has fewer rows than it wants */

    struct follower follower;
    cJSON *terms; /* what `filter` points into */
    struct runs_filter filter;
    int64_t newest; /* of all runs, when it last looked */
    int64_t purges; /* the same */
    bool to_end;    /* the cursor is on its way to the oldest */
};

/*
 * Starts again from the newest. The text is words to look for, the name of a status or a kind, and
 * terms such as persona:coder. `project` is the name of the only one to list, or NULL.
 */
void listing_filter(struct runs_listing *listing, const char *text, const char *project);
/* As list_key, reading on as the cursor nears the end. */
bool listing_key(struct runs_listing *listing, int key);
/* NULL when there is none. Valid until the loop next runs. */
const struct run_row *listing_chosen(const struct runs_listing *listing);
void listing_free(struct runs_listing *listing);
