/*
 * The composer's commands on one message: the selected one while browsing, and otherwise the
 * latest that suits.
 */
#pragma once

#include "panels/composer/composer.h"

bool browse_active(struct panel *panel);
/* A `why_not` for any of these, and one for those that start or leave a branch. */
const char *browse_nothing(struct panel *panel);
const char *browse_busy(struct panel *panel);

void browse_set(struct panel *panel, int on);
void browse_select(struct panel *panel, size_t position);
void browse_move(struct panel *panel, int step);
void browse_fold(struct panel *panel, int unused);

void browse_regenerate(struct panel *panel, int unused);
void browse_rewrite(struct panel *panel, int unused);
void browse_flip(struct panel *panel, int step);
void browse_make_trial(struct panel *panel, int unused);
void browse_inspect(struct panel *panel, int unused);

void browse_copy(struct panel *panel, int code);
void browse_save(struct panel *panel, int unused);
