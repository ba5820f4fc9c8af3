/* The store of a sandbox, opened in the test's own process. */
#pragma once

#include "core/docs/save.h"
#include "tests/support/sandbox.h"

/* Has no starters, until `levi` runs in it. */
struct sandbox *scratch_open(void) ALLOCATES;
void scratch_close(struct sandbox **slot);
#define AUTO_SCRATCH __attribute__((cleanup(scratch_close), unused))

/* JSON with ' in place of ", which must parse. */
cJSON *scratch_json(const char *text) ALLOCATES;

/* These must succeed. Their JSON is as for scratch_json. */
struct doc *scratch_draft(const struct doctype *type, const char *name, const char *json);
struct doc *scratch_saved(const struct doctype *type, const char *name, const char *json);
void scratch_set(struct doc *doc, const char *path, const char *json, enum author by);
void scratch_save(struct doc *doc);
