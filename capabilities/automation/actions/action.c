#include "capabilities/automation/actions/action.h"

const cJSON *action_rows(void)
{
    return NULL;
}

bool actions_check(const cJSON *actions, const cJSON **where, struct error *err)
{
    return true;
}

struct call *action_start(struct caller *caller, int64_t run, const cJSON *action,
                          const cJSON *input, answer_fn *answer, void *context)
{
    const cJSON *props = json_get(action, "props");
    AUTO_FREE char *arguments = json_print(json_get(props, "arguments"));
    return gate_call(caller, run, json_text_or(props, "tool", ""),
                     json_get(props, "arguments") ? arguments : "", answer, context);
}

const struct caller *action_origin(const struct caller *caller)
{
    return caller;
}
