/* The starter documents in seeds/starters. */
#pragma once

#include "core/base/error.h"

/*
 * Adds new starters and updates untouched ones. One that was edited, renamed or deleted is left
 * alone. Costs one look-up when the starters have not changed.
 */
bool seeds_hydrate(struct error *err);
