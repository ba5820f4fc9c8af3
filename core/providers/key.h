/* A key that a document names: by `key_env`, a variable, or by `key_command`, which prints it. */
#pragma once

#include "core/base/json.h"

/* Checks those two members of `holder`. The message never quotes them. */
bool key_check(const cJSON *holder, struct error *err);

/* The variable's value, or else what the command last printed; or NULL. Either may be NULL. */
char *key_known(const char *variable, const cJSON *command);
/* After a server refuses it: a command may print a token that expires. Accepts NULL. */
void key_forget(const cJSON *command);

/* Comes from the loop, once the run is gone, with either the key or why there is none. */
typedef void key_fn(void *context, const char *key, const char *failure);

struct key_run;

/* Runs the command, and remembers its key for this process. */
struct key_run *key_run(const cJSON *command, key_fn *done, void *context) ALLOCATES;
/* Ends it without a callback. Accepts NULL. */
void key_cancel(struct key_run *run);
