/* One action under way, as the file of its type sees it. */
#pragma once

#include "capabilities/functioncalls/invocation.h"

struct deed {
    struct call *call;
    const cJSON *props; /* as they were written; they last as long as the call */
    cJSON *values;      /* one for each placeholder in them */
};

/* Only `type` and `run` are needed. `run` and `weigh` are as in struct executor. */
struct action_type {
    const char *type;
    bool (*run)(const struct deed *deed, struct error *err);
    bool (*weigh)(const struct deed *deed, struct error *err);
    doc_check_fn *check; /* of props that fit the row's schema */
};

/* The text of a prop, with its placeholders filled. */
char *deed_text(const struct deed *deed, const char *prop) ALLOCATES;
/* Whether a caller chose to call it, as a functioncall. Otherwise it is a step of an automation. */
static inline bool deed_is_called(const struct deed *deed)
{
    return deed->call->tool->doc;
}
/* For invocation_of: the request of a call of an http action. */
struct invocation deed_invocation(const struct call *call);
