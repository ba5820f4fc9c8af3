#include "core/tools/functioncall.h"

void functioncall_complete(cJSON *body)
{
}

bool functioncall_check(const cJSON *body, const cJSON **where, struct error *err)
{
    return true;
}
