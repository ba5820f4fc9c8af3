#include "core/tools/service.h"

void service_complete(cJSON *body)
{
}

bool service_check(const cJSON *body, const cJSON **where, struct error *err)
{
    return true;
}
