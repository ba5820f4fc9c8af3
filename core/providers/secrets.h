/* Keys that this process knows about, so that their values never leave it by accident. */
#pragma once

#include "core/base/buf.h"
#include "core/base/json.h"

/* Marks a variable as holding a key. The conventional provider variables always count. */
void secrets_name(const char *variable);
/* Remembers a key that came from a command. */
void secrets_value(const char *value);

/* Replaces each known key in `text`, and any app's, with "[key]". */
void secrets_scrub(struct buf *text);
/* For text that comes in pieces: how many bytes may be scrubbed now, whatever comes next. */
size_t secrets_settled(const struct buf *text);
/* As secrets_scrub, in each string of a tree. */
void secrets_scrub_json(cJSON *json);
/* For a worker, which may call nothing above: a copy of the keys, and scrubbing with that. */
cJSON *secrets_known(void) ALLOCATES;
void secrets_scrub_with(const cJSON *keys, struct buf *text);
void secrets_scrub_json_with(const cJSON *keys, cJSON *json);
/* Has secrets_scrub do so too on this worker, where it is called from far down. */
void secrets_use(const cJSON *keys);
/* The environment without the marked variables. Free the array, not its strings. */
char **secrets_clean_environment(void) ALLOCATES;
