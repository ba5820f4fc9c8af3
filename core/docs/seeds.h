/* The starter documents in seeds/starters. */
#pragma once

#include "core/docs/doc.h"

/*
 * Adds new starters and updates untouched ones. One that was edited, renamed or deleted is left
 * alone. Costs one look-up when the starters have not changed.
 */
bool seeds_hydrate(struct error *err);
/* What has become of a starter, whatever it is called now; failing that, what has its name. */
struct doc *seeds_find(const struct doctype *type, const char *name);
