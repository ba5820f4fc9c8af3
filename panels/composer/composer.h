/* The composer: the current chat above, and the input below. */
#pragma once

#include "core/docs/doc.h"
#include "tui/shell/panel.h"

extern const struct panel_ops composer_panel;

/* Turns to a persona, and puts the cursor in the input. */
void composer_talk_to(struct doc *persona);

/* The input outlives the panel, and the process: this takes up what an ended HUD left unsent. */
void composer_recover(void);
bool composer_is_empty(void);
/* Each of these can be undone in the input. */
void composer_append(const char *text);
void composer_give_back(const char *text);
char *composer_take_input(void) ALLOCATES;
