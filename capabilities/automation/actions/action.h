/*
 * An action is {type, props}: a row of seeds/actions.yaml, bound to C by its type. Its props may
 * hold placeholders such as {event.path} or {result.text}, which are filled once, as data.
 */
#pragma once

#include "capabilities/gate.h"

/* [{type, description, props, blank}]: `props` is a JSON Schema, and `blank` fits it. */
const cJSON *action_rows(void);
/* One of them, or NULL. */
const cJSON *action_row(const char *type);

/* Checks one, but not that the documents which it names exist, nor its placeholders' names. */
doc_check_fn action_check;
/*
 * The same for an automation's `actions`, whose placeholders may start with event, automation and,
 * after the first action, result.
 */
doc_check_fn actions_check;

/*
 * Starts a checked action as a call through the gate, and so gate_cancel cancels it. `input` has
 * the placeholders' values: {event, automation, result}. Both are copied. The answer comes as for
 * gate_call; unless refused it is a JSON object, which is the next action's `result`.
 */
struct call *action_start(struct caller *caller, int64_t run, const cJSON *action,
                          const cJSON *input, answer_fn *answer, void *context);

/* Runs a functioncall of kind action. */
extern const struct executor action_executor;
