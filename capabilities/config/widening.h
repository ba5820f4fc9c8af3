/* What a new body would add to a document's authority. */
#pragma once

#include "core/docs/doc.h"

/*
 * What `body` is measured against: the `saved` one, if any. A new persona is measured against one
 * without tools, which has the name and restrictions of the last persona so called, if there was
 * one: so deleting and recreating sheds nothing unseen. NULL for any other new document. The
 * caller owns it.
 */
cJSON *widening_baseline(const struct doctype *type, const cJSON *saved, const cJSON *body);

/* Appends a diff of each authority field that changed, unless it certainly allows less. */
void widening_diff(struct buf *out, const struct doctype *type, const cJSON *baseline,
                   const cJSON *body, bool is_new);

/* Refuses a persona that gains, by any route, a built-in which grantable_builtins leaves out. */
bool widening_check_grants(const cJSON *baseline, const cJSON *persona, struct error *err);
