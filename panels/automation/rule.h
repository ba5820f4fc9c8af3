/* An automation as a form, with a row for each prop, and the pickers that build one. */
#pragma once

#include "panels/common/dial.h"

/* For its dial. */
struct shape rule_shape(struct doc *doc);
bool rule_choose(struct doc *doc, const char *field);

/* Asks for whichever type is NULL, and then for the new automation's name. */
void rule_create(const char *trigger, const char *action);

/* Commands. Those for one action take the one under the form's cursor. */
void rule_add_action(struct panel *panel, int unused);
bool rule_on_action(struct panel *panel);
void rule_remove_action(struct panel *panel, int unused);
void rule_move_action(struct panel *panel, int step);
