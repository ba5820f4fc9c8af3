/*
 * Coding runs in the HUD. Each is a turn of a chat whose conversation has a project, so the
 * composer shows it, takes follow-ups and cancels it. A resumed run is a job, and is counted with
 * them.
 */
#pragma once

#include "capabilities/coding/coding.h"
#include "capabilities/job.h"
#include "panels/composer/chat.h"
#include "tui/shell/panel.h"

/* Turns the composer to an empty chat in the project. NULL, after a toast, if nobody can work. */
struct chat *coding_prepare(struct doc *project);
/* Offers the saved personas for the current chat, which must be an empty coding one. */
void coding_pick_persona(void);
/* Fills a picker with those, and puts its cursor on one. */
void coding_offer_personas(struct panel *picker, const char *current);
/* Opens a stored conversation in the composer. */
void coding_watch(int64_t conversation);

/* Tells the operator how it ended. */
void coding_chat_ended(struct chat *chat, const struct turn_result *result);
/* The same, as a job's `ended`. Frees the job. */
void coding_job_ended(struct job *job);

/* How many are under way in this HUD, in one project or with NULL in any. */
size_t coding_count(const struct doc *project);
/* Whether a resumed run is writing to its conversation, which the chat must then leave alone. */
bool coding_resumed_in(const struct chat *chat);
/* Cancels what is running in a stored conversation. False if nothing is, in this HUD. */
bool coding_cancel(int64_t conversation);
/* For those that no chat owns. */
void coding_cancel_jobs(void);
