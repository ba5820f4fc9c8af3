/* What each persona has spent, and its caps. */
#pragma once

#include "core/docs/doc.h"
#include "core/models/model.h"

/* One request. Set the first four and zero the rest. */
struct charge {
    const struct doc *persona;
    const struct endpoint *endpoint;
    struct usage estimate; /* of its input, priced */
    int64_t run;

    int64_t row, time; /* zero `row` again if its transaction fails */
};

/*
 * Counts the estimate from the moment of sending, so that neither a crash nor a request beside it
 * escapes a cap. This and the next belong in a transaction.
 */
void spend_reserve(struct charge *charge);
/* Puts the real usage in its place. With none, the request was free and is forgotten. */
void spend_settle(const struct charge *charge, struct usage usage);

/* In the cap's current period, which is all time unless `cap_per` says otherwise. */
struct usage spend_so_far(const struct doc *persona, const cJSON *authority);
/*
 * [{persona, provider, model, requests, tokens, usd}], dearest first, from `since` on. `persona` is
 * an id, or NULL for all of them; one that was deleted has no name. It reads every request, and so
 * belongs on an errand.
 */
cJSON *spend_roll_up(const char *persona, int64_t since) ALLOCATES;

bool spend_is_capped(const cJSON *authority);
/* Refuses a request that would pass a cap, or whose cost a cap cannot know. */
bool spend_allows(const struct charge *charge, const cJSON *authority, struct error *err);
/* A doubt_fn, as in refs.h: warns of a cap in dollars that would refuse every request. */
void spend_warn(const struct doctype *type, const cJSON *body, cJSON *warnings);

/* Appends a cost, such as "$0.0042" or "cost unknown". */
void spend_put_cost(struct buf *out, struct usage usage);
