/* The operator's edits to the marked rules, or else the selected one. Each is one undo step. */
#pragma once

#include "core/maps/graph.h"
#include "tui/shell/panel.h"

enum switched { SWITCH_OFF, SWITCH_LOCKED };

void actions_next_kind(struct panel *panel, int step);
void actions_switch(struct panel *panel, int which);
void actions_reorder(struct panel *panel, int step);
void actions_duplicate(struct panel *panel, int unused);
void actions_remove(const cJSON *ids);
void actions_copy_to_map(struct panel *panel, int unused);
void actions_unlink(struct panel *panel, int unused);

/* Appends an array of rules and selects the last. Says why, if it cannot. */
bool actions_add(const cJSON *rules);
/* Links each of an array of ids to `to`. Says why, if it cannot. */
bool actions_link(const cJSON *from, const char *to, enum link_kind kind);
