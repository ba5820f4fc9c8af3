/* Answering holds on the command line. */
#pragma once

#include "capabilities/caller.h"
#include "cli/command.h"

/* Sets the caller's terms from --yes and --allow alone. */
void consent_by_options(struct caller *caller, const struct arguments *arguments);
/* The same; but without --yes, and on a terminal, its holds are asked there. */
void consent_for(struct caller *caller, const struct arguments *arguments);
/* From now on this process's holds wait in the store. Fails on a bad --patience. */
bool consent_publish(const struct arguments *arguments, struct error *err);

/* A hold in words, from holds/shown.h. */
char *consent_describe(const cJSON *shown) ALLOCATES;

typedef bool vouch_fn(void *context, const char *code, struct error *err);
/* Asks for the authenticator's code. After too many wrong ones, `reason` says what was wrong. */
bool consent_take_code(vouch_fn *vouch, void *context, struct buf *reason);
