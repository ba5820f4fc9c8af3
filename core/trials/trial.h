/* Trials: messages with expectations, kept in a persona or in a rule of a map. */
#pragma once

#include "core/chat/conversation.h"

/* For doctype.c: every pattern compiles, and every schema uses only keywords that are checked. */
bool trials_check(const cJSON *body, const cJSON **where, struct error *err);

/*
 * The persona's own, then those of its maps' rules that are on. Each is
 * {label, type, id, path, index, trial}, where the middle four say where it is kept.
 */
cJSON *trials_of(struct doc *persona, struct view view) ALLOCATES;

/* The turn that ends at `position`, as a trial with no expectations. NULL, saying why, if it cannot
 * be. */
cJSON *trial_from_turn(struct conversation *conversation, size_t position, struct error *err);
/* Appends a trial's expectations, each as "contains: text" and the like, with `between` them. */
void trial_put_expectations(struct buf *out, const cJSON *trial, const char *between);
/* "contains: text" and the like as an `expect`; any other sentence is for the judge. */
cJSON *trial_expectation(const char *line, struct error *err);
