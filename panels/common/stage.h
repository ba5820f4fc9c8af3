/* The document on stage, and the commands that work on one of any type. */
#pragma once

#include "core/docs/draft.h"
#include "tui/shell/shell.h"

/* A stage's `data` points at its type. NULL in a tab that has no documents. */
const struct doctype *stage_type(void);
/* NULL when there is none. */
struct doc *stage_document(void);
/* Goes to the document's tab and selects it. */
void stage_show(struct doc *doc, bool focus);
/* While `why` is not NULL the stage has no document, and commands that need one say why. */
void stage_withhold(const char *why);
void stage_use_tabs(const struct tab *tabs);
/* Offers the stage a letter that a float has no use for, so that one dial leads to another. */
bool stage_take_key(struct panel *from, int key);

/* A `why_not` for commands that need a document. */
const char *stage_empty(struct panel *panel);
/* Why not to run what a draft shows: an agent wrote it, and it is not what would run. Accepts NULL.
 */
const char *stage_unconfirmed(struct doc *doc);
/* The same, or that it is inert. */
const char *stage_untrusted(struct doc *doc);

void stage_create(struct panel *panel, int as_copy);
/* Asks for the name of a new document with the fields of `model`, which is copied and may be NULL.
 */
void stage_create_from(const cJSON *model, const char *initial);
void stage_rename(struct panel *panel, int unused);
void stage_delete(struct panel *panel, int unused);
/* Back with a negative step, and otherwise forward. */
void stage_undo(struct panel *panel, int step);
void stage_discard(struct panel *panel, int unused);
/* A fuzzy list of the documents of this type. */
void stage_pick(struct panel *panel, int unused);
