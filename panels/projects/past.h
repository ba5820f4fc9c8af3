/* A project's latest runs, and the panel that lists them. */
#pragma once

#include "core/docs/doc.h"
#include "core/runs/runs.h"
#include "tui/shell/panel.h"

extern const struct panel_ops past_panel;

/* Newest first, and no more than a few screens of them. Valid until the next call. */
const struct runs_page *past_runs(const struct doc *project);
/* Appends how it stands, in a sign and a word. */
void past_put_status(struct styled *out, const struct run_row *run);
