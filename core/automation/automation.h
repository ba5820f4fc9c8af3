/* The automation document, and the rows of seeds/triggers.yaml. */
#pragma once

#include "core/docs/doc.h"

enum runtime { RUNTIME_SERVER = 1, RUNTIME_CLIENT = 2 };

/*
 * [{type, title, description, runtimes, event, blank, props}]: `props` is a JSON Schema, `blank`
 * fits it, and `event` names what an event holds.
 */
const cJSON *trigger_rows(void);

enum runtime automation_runtime(const cJSON *body);
const char *automation_trigger(const cJSON *body);
/* The trigger's. NULL when it has none. */
const cJSON *automation_props(const cJSON *body);
/* Whether it is saved, approved and not stopped. Accepts NULL. */
bool automation_is_live(struct doc *automation, struct error *err);

/* For its row in doctype.c. Actions, and what a schema cannot say, are checked from above. */
void automation_complete(cJSON *body);
bool automation_check(const cJSON *body, const cJSON **where, struct error *err);
void automation_type_yaml(cJSON *tree);
