/*
 * Drafts: every edit, by a key or by an agent, lands here until it is saved.
 *
 * A draft has two bodies. One is what the user sees. The other, the trusted body, has only the
 * operator's edits, so the difference between them is what agents did, and authority is read
 * from the trusted one.
 */
#pragma once

#include "core/docs/doc.h"
#include "core/docs/merge.h"

enum author { BY_OPERATOR, BY_AGENT };

/* The draft, or else what is saved. NULL for a document that does not exist. */
const cJSON *draft_body(struct doc *doc);
const cJSON *draft_trusted(struct doc *doc);
/* Whether there is anything to save, or to confirm. */
bool draft_changed(const struct doc *doc);
/* The changed documents, in the order they were first edited. Valid until the next call. */
struct docs drafts_all(void);

/* A document that exists only as a draft, copied from `model` if that is not NULL. */
struct doc *draft_create(const struct doctype *type, const char *name, const cJSON *model,
                         struct error *err);
/* A copy in which agents' edits are still theirs. Refuses an inert document. */
struct doc *draft_duplicate(struct doc *original, const char *name, struct error *err);

/*
 * Each of these is one undoable step. It takes its JSON, and on failure changes nothing. A body
 * that is a sketch of draft_body (see patch.h) is checked and compared only where it was opened.
 */
bool draft_replace(struct doc *doc, cJSON *body, enum author by, struct error *err);
/* NULL clears the field. */
bool draft_set(struct doc *doc, const char *path, cJSON *value, enum author by, struct error *err);
/* A body from doc_revision, under the name that others now know the document by. */
bool draft_restore(struct doc *doc, cJSON *body, struct error *err);
/* Adds a name to a list of names, or takes it out. */
bool draft_include(struct doc *doc, const char *path, const char *name, bool included,
                   enum author by, struct error *err);

/*
 * The operator's draft_set for each keystroke. A run of calls on one path is one undoable step,
 * and after the first, none costs more on a larger document.
 */
bool draft_type(struct doc *doc, const char *path, cJSON *value, struct error *err);
void draft_stop_typing(struct doc *doc);

/* False when there is nothing to do. */
bool draft_undo(struct doc *doc);
bool draft_redo(struct doc *doc);
/* Goes back to what is saved. Undoable, unless nothing is saved. */
void draft_discard(struct doc *doc);

/* Whether a field differs from what is saved; and from what the operator alone made it. */
bool draft_differs(struct doc *doc, const char *path);
bool draft_by_agent(struct doc *doc, const char *path);
/* docs_version at the operator's latest edit of it, or 0. */
unsigned long draft_edited_by_hand(const struct doc *doc);
/* Appends a diff of the authority that agents changed. Returns whether there is any. */
bool draft_unconfirmed(struct doc *doc, struct buf *diff);
/* The operator adopts every edit as their own. */
void draft_confirm(struct doc *doc);

/* Takes up a journalled draft of this document, unless it already has changes. */
bool draft_recover(struct doc *doc);
/* The same for every document. Returns how many were taken up. */
size_t drafts_recover(void);
/* For a process that journals nothing: reads the latest draft of each document, whoever has it. */
void drafts_borrow(void);
/* Every process's journalled drafts: [{type, id, owner, body}]. */
cJSON *drafts_journalled(void) ALLOCATES;
/* The saved body that one of those grew from, or NULL. The caller owns it. */
cJSON *draft_journalled_base(const cJSON *entry);

/* For save.c: whether it grew from what is saved now, so that there is nothing to merge. */
bool draft_stands_alone(struct doc *doc);
/* For save.c: the draft merged with what is saved now. */
cJSON *draft_merged(struct doc *doc, enum side winner, cJSON *conflicts);
/* For save.c: removes the journal entry in the save's transaction; then notes its success. */
void draft_forget(const struct doc *doc);
void draft_settle(struct doc *doc);
/* For save.c: the draft alone became `revision`, with this body, which may be a sketch. */
void draft_became(struct doc *doc, long revision, const cJSON *body);
/* For doc.c: whether the draft grew from this very body, which it will then free. */
bool draft_keeps(const struct doc *doc, const cJSON *body);
/* For doc.c: makes drafts follow a rename. */
void drafts_rename(const char *kind, const char *from, const char *to);
/* For doc.c: moves the draft onto a new saved revision, unless they conflict. */
void draft_follow(struct doc *doc);
/* For doc.c: notes which drafts grew from a revision that a restore took away. */
void drafts_unmoor(void);
