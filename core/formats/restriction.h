/* Tool policies as sets, for formats that have only one. A policy is {mode, tools}; NULL is "all".
 */
#pragma once

#include "core/docs/doc.h"

/* What passes both. NULL if that is everything. */
cJSON *restriction_both(const cJSON *a, const cJSON *b);
/* A saved persona's or map's policy, with its blocks and its maps' folded in. */
cJSON *restriction_of(struct doc *doc);
