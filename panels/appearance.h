/* The choice of theme, colours and glyphs. Needs the store, which remembers a picked theme. */
#pragma once

#include "core/store/settings.h"
#include "tui/shell/panel.h"

/* Call it before the terminal opens. Problems go where those of `settings` went. */
void appearance_apply(const struct settings *settings);
/* The name of the theme in use. */
const char *appearance_theme(void);

/* Opens the picker, which shows each theme as the cursor reaches it. */
void appearance_pick(struct panel *panel, int unused);
