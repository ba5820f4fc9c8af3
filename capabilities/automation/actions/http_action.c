/* The same request as an http or integration functioncall's. */
#include "capabilities/automation/actions/deed.h"
#include "core/tools/functioncall.h"

static bool run(const struct deed *deed, struct error *err)
{
    return http_kind_run(deed->call, err);
}

static bool weigh(const struct deed *deed, struct error *err)
{
    return http_kind_weigh(deed->call, err);
}

const struct action_type http_action = {"http", run, weigh, functioncall_check_request};
