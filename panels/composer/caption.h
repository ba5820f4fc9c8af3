/* What the composer's frame says: who is talking, what it has cost, and what is under way. */
#pragma once

#include "panels/composer/composer.h"

void caption_put(struct panel *panel, const struct chat *chat);
