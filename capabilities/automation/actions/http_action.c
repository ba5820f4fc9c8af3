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

static bool check(const cJSON *props, const cJSON **where, struct error *err)
{
    return functioncall_check_request(TEMPLATE_PATHS, props, where, err);
}

const struct action_type http_action = {"http", run, weigh, check};
