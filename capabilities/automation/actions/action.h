/*
 * An action is {type, props}: a row of seeds/actions.yaml, bound to C by name. Its props may hold
 * placeholders such as {event.path} or {result.text}, which are filled once, as data.
 */
#pragma once

#include "capabilities/gate.h"

/* [{name, title, description, props}], where `props` is a JSON Schema. */
const cJSON *action_rows(void);

/*
 * Checks an automation's `actions`, but not that the documents which they name exist. Placeholders
 * may start with event, automation and, after the first action, result.
 */
bool actions_check(const cJSON *actions, const cJSON **where, struct error *err);

/*
 * Starts a checked action as a call through the gate, and so gate_cancel cancels it. `input` has
 * the placeholders' values: {event, automation, result}. Both are copied. The answer comes as for
 * gate_call; unless refused it is a JSON object, which is the next action's `result`.
 */
struct call *action_start(struct caller *caller, int64_t run, const cJSON *action,
                          const cJSON *input, answer_fn *answer, void *context);

/*
 * While an action's turn runs, and as it ends: from that turn's caller to the one that started the
 * action, through any number of them. Any other caller leads to itself.
 */
const struct caller *action_origin(const struct caller *caller);
