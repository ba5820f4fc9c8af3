/* Which holds are answered without asking: by --yes, by --allow, or by an allowance. */
#pragma once

#include "capabilities/call.h"

/* Reads the words of --allow, such as "private,secrets". */
bool guards_parse(const char *words, unsigned *guards, struct error *err);
unsigned guards_of(const struct call *call);
/* What one guard stands for, such as "a private address". */
const char *guard_meaning(unsigned guard);
/* Its word for --allow, or NULL. */
const char *guard_word(unsigned guard);
/* Of several, the one to name in a refusal. */
unsigned guard_foremost(unsigned several);

/* What answers the hold in the operator's place, for the record; or NULL. */
const char *guards_standing_answer(const struct call *call);
/* For a hold without one: whether it can be put to the operator, and if not, what to do. */
bool guards_may_ask(const struct call *call, struct error *err);
