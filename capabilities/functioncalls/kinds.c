#include "capabilities/functioncalls/kinds.h"

static bool run(struct call *call, struct error *err)
{
    return fail(err, "this kind cannot run yet");
}

const struct executor functioncall_executor = {"functioncall", run};

bool functioncall_check_binding(const cJSON *body, const cJSON **where, struct error *err)
{
    return true;
}
