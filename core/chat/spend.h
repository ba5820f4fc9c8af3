/* What each persona has spent, and its caps. */
#pragma once

#include "core/docs/doc.h"
#include "core/models/model.h"

/* These three belong in a transaction: each also changes the totals of the run and of the day. */
void spend_record(const struct doc *persona, int64_t run, struct usage usage);
/*
 * Counts a request of about `tokens` from the moment it is sent, so that neither a crash nor a
 * request beside it escapes a cap. Release it once its real usage is known.
 */
int64_t spend_reserve(const struct doc *persona, int64_t run, const struct endpoint *endpoint,
                      long tokens);
void spend_release(int64_t reservation);
/* In the cap's current period, which is all time unless `cap_per` says otherwise. */
struct usage spend_so_far(const struct doc *persona, const cJSON *authority);
/*
 * [{persona, provider, model, requests, tokens, usd}], dearest first, from `since` on. A NULL
 * persona means all of them; one that was deleted has no name.
 */
cJSON *spend_roll_up(const struct doc *persona, int64_t since) ALLOCATES;

bool spend_is_capped(const cJSON *authority);
/* Refuses a request of about `tokens` that would pass a cap, or whose cost a cap cannot know. */
bool spend_allows(const struct doc *persona, const cJSON *authority,
                  const struct endpoint *endpoint, long tokens, struct error *err);

/* Appends a cost, such as "$0.0042" or "cost unknown". */
void spend_put_cost(struct buf *out, struct usage usage);
