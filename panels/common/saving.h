/* The operator's saves and approvals, with the questions that they can raise. */
#pragma once

#include "core/docs/draft.h"

/*
 * Saves a draft, first asking about an agent's change to authority or a conflict, if there is
 * one. `saved`, which may be NULL, runs only once it is saved.
 */
void saving_start(struct doc *doc, void (*saved)(void));
/* Quits, first asking what to do with any drafts. */
void saving_quit(void);

/* Offers to confirm, without saving, what an agent changed of the draft's authority. */
void saving_confirm(struct doc *doc);
/* Lists the imported documents that are inert, and approves one. */
void saving_approve(void);
/* Shows what is inert in one of them, and asks. */
void saving_approve_one(struct doc *doc);
