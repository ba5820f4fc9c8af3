/* The record of a turn, or of a call made by hand: a row, and events that are only added to. */
#pragma once

#include "core/chat/conversation.h"

/* `conversation` may be NULL. Returns the run's id, or 0 if the store cannot be written. */
int64_t run_begin(const char *caller, const struct conversation *conversation, const char *provider,
                  const char *model);
/* Takes `data`, and returns the event's id. Known keys are taken out of its texts. */
int64_t run_event(int64_t run, const char *kind, cJSON *data);
void run_set_model(int64_t run, const char *model);
/* For one that began with none. Deleting or purging the conversation then reaches it. */
void run_set_conversation(int64_t run, const struct conversation *conversation);
void run_end(int64_t run, const char *status, struct usage usage);

/* Stores JSON once however often it is given, and returns its id for use in an event. */
int64_t run_blob(const cJSON *data);

/* The caller owns these. NULL when there is no such row. */
cJSON *run_read_event(int64_t id);
cJSON *run_read_blob(int64_t id);
