/* Spend by day, persona and model. Pruning leaves it alone. */
#pragma once

#include "core/base/json.h"
#include "core/chat/message.h"

enum { LEDGER_DAYS = 30 };

struct ledger_sum {
    long requests, tokens;
    struct usage cost; /* only `usd` and `unpriced`: for spend_put_cost */
};

struct ledger_line {
    char *name;
    struct ledger_sum total;
    struct ledger_sum days[LEDGER_DAYS]; /* oldest first; the last is today */
};

struct ledger_lines {
    struct ledger_line *at; /* dearest first, then by tokens */
    size_t count, room;
};

struct ledger {
    char dates[LEDGER_DAYS][sizeof "2027-01-04"]; /* local */
    struct ledger_line all;
    struct ledger_lines personas, models;
};

/*
 * NULL or empty means every persona, or every model. Its cost grows with those, and not with the
 * runs. Suits an errand.
 */
struct ledger ledger_read(const char *persona, const char *model);
void ledger_free(struct ledger *ledger);
#define AUTO_LEDGER __attribute__((cleanup(ledger_free)))

/* Whether anything in it cost money. If not, only tokens are worth drawing. */
bool ledger_is_priced(const struct ledger *ledger);
/* What to draw. NAN for a cost that is not known, which must not look like nothing. */
double ledger_measure(struct ledger_sum sum, bool in_tokens);
cJSON *ledger_json(const struct ledger *ledger) ALLOCATES;
