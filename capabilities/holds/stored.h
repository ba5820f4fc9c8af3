/* The holds that wait in the store, as every process sees them. The first answer wins. */
#pragma once

#include "core/base/id.h"
#include "core/base/json.h"
#include "core/loop/loop.h"

struct stored_hold {
    int64_t id;
    int64_t time, expires; /* on loop_wall's clock */
    char owner[ID_SIZE];
};

struct stored_holds {
    struct stored_hold *at;
    size_t count, room;
};

/* Replaces the list with those that can be answered now, oldest first. Reads none of their text. */
void stored_list(struct stored_holds *holds);
/* {id, run, time, expires, shown}. NULL, with the reason, unless it can be answered now. */
cJSON *stored_read(int64_t id, struct error *err);
/*
 * The same for a screen. A long one is read on an errand: until then this gives NULL and sets
 * *pending. Then `ready` runs, and may ask again at once.
 */
cJSON *stored_read_soon(int64_t id, bool *pending, loop_fn *ready);

/* Takes the authenticator's code for a grave one, to which a yes is otherwise refused. */
bool stored_vouch(cJSON *hold, const char *code, struct error *err);
/*
 * Answers one from stored_read, unless it has changed since, or an agent may be behind this
 * process. `reason` may be NULL. `where` is for the record, as in "in the HUD".
 */
bool stored_answer(const cJSON *hold, bool yes, const char *reason, const char *where,
                   struct error *err);

/* For the process whose hold it is. */

bool stored_offer(int64_t id, int64_t expires, struct error *err);
bool stored_is_offered(int64_t id);
void stored_withdraw(int64_t id);
/* False if an answer came first. */
bool stored_expire(int64_t run, int64_t id);
/* The answer that another process gave, as {answer, reason, vouched, saw}; or NULL. */
cJSON *stored_verdict(int64_t run, int64_t id);
/* What a verdict's `saw` is, if its giver was shown this. */
char *stored_digest(const cJSON *shown) ALLOCATES;
/* Withdraws the holds of processes that have died. */
void stored_sweep(void);
