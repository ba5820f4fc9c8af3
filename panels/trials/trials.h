/* Finding out whether an edit helped: the trials panel, and side-by-side comparison. */
#pragma once

#include "capabilities/trials/batch.h"
#include "tui/shell/panel.h"

extern const struct panel_ops trials_panel, compare_panel, transcripts_panel;

/* Whether the persona, or a map that it loads, has a saved form and a draft that differs. */
bool trials_has_two_sides(struct doc *persona);
/* Stops whatever either panel has running. Returns whether there was anything. */
bool trials_cancel(void);
bool compare_cancel(void);

/* Asks what to expect of a turn, and adds it to the draft: of the selected rule on the Maps tab,
 * else of its persona. */
void trials_make_from(struct conversation *conversation, size_t position);
/* The same, asking for the message first. */
void trials_make_new(struct doc *persona);
/* For an entry of trials_of. */
void trials_edit(const cJSON *entry);
void trials_remove(const cJSON *entry);

/* Shows the transcripts of one trial, starting from its worst run. The batch must outlive the
 * panel. */
void transcripts_open(const struct batch *batch, size_t trial, size_t variant);
