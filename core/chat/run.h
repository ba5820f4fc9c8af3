/* The record of a turn, or of a call made by hand: a row, and events that are only added to. */
#pragma once

#include "core/chat/conversation.h"

/* An answer rewrites a hold's row, so what is long goes in an event, the next of this kind. */
#define RUN_REST "rest"

/* Returns the run's id, or 0 if the store cannot be written. */
int64_t run_begin(const char *caller, struct conversation *conversation, const char *provider,
                  const char *model);
/* The same for a call that no turn made. Only `caller` and `tool` are needed. */
int64_t run_begin_call(const char *caller, const struct conversation *conversation,
                       const struct doc *persona, const struct doc *project, const char *tool);
/*
 * Takes `data`, and posts the event to the backlog. Known keys are taken out of its texts. `kind`
 * must be a literal.
 */
void run_event(int64_t run, const char *kind, cJSON *data);
/* The same, but it is stored before this returns its id. */
int64_t run_event_now(int64_t run, const char *kind, cJSON *data);
/*
 * For a purge that has reached a run under way, in its transaction. Until the run's next request or
 * step, whichever process has it, run_event and run_hold put PURGED in place of its texts.
 */
void run_note_purge(int64_t run);
void run_set_model(int64_t run, const char *model);
/* For one without a conversation, which would have said whose it is. */
void run_set_app(int64_t run, const struct doc *app);
/* For one that began with none. Deleting or purging the conversation then reaches it. */
void run_set_conversation(int64_t run, const struct conversation *conversation);
/* Records that a run was begun by another, so that a loop of automations can be traced. */
void run_set_cause(int64_t run, int64_t cause);
/* The variable that does the same for the runs of a child process. NULL where there is no need. */
char *run_cause_variable(int64_t run);
/* Its totals are kept by spend.h. */
void run_end(int64_t run, const char *status);
/* The same inside a transaction. Call follow_note_end once that is committed. */
void run_store_end(int64_t run, const char *status);

/* As run_event. Wait for the backlog before acting, so that nothing acts before it is on record. */
void run_call(int64_t run, const char *tool, const char *arguments);
/* `hold` is from run_hold, or 0. */
void run_result(int64_t run, const char *tool, const char *answer, bool refused, int64_t ms,
                int64_t hold);
/*
 * Takes `shown`, and returns the hold's id. Long arguments or a long diff follow by way of the
 * backlog. `standing` is the answer, if one was given beforehand, or NULL.
 */
int64_t run_hold(int64_t run, const char *tool, cJSON *shown, const char *standing);
void run_answer(int64_t run, int64_t hold, const char *answer);
/* For a call that would have held, had there been anyone to ask. */
void run_unasked(int64_t run, const char *tool, const char *summary);

/* The first line of a text that is not blank, cut to the length of a title. */
char *run_title(const char *text) ALLOCATES;

/* Stores JSON text once however often it is given, and returns its id for use in an event. */
int64_t run_blob(const char *text);

/* Whether run_read_hold would take a good part of a frame. */
bool run_hold_is_long(int64_t hold);

/* The caller owns these. NULL when there is no such row. */
cJSON *run_read_event(int64_t id);
cJSON *run_read_hold(int64_t hold); /* what it showed */
cJSON *run_read_blob(int64_t id);
