/* Importing and exporting from the HUD. Nothing is written before it has been shown. */
#pragma once

#include "tui/shell/panel.h"

extern const struct panel_ops import_panel;

/* Asks for a file or a folder, and previews what it holds. */
void transfer_import(struct panel *panel, int unused);
/* These work on the saved form of the document on stage. */
void transfer_export(struct panel *panel, int unused);
void transfer_write_back(struct panel *panel, int unused);

/* As marks_diff, but past what can be laid out in a frame it only says how much is left. */
void transfer_put_diff(struct styled *out, const char *diff, bool all_new);
void transfer_put_warning(struct styled *out, enum style style, const char *text);
