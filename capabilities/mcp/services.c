#include "capabilities/mcp/services.h"

const char *const service_state_names[] = {"idle",   "starting", "ready", "failed",
                                           "parked", "retired",  "inert"};

const cJSON *service_tools(struct doc *service, struct view view)
{
    return NULL;
}

bool service_settled(struct doc *service, struct view view)
{
    return true;
}

enum service_state service_state(struct doc *service, struct view view, struct error *why)
{
    return SERVICE_IDLE;
}

void service_probe(struct doc *service, struct view view)
{
}

const struct executor service_executor = {"service"};

void services_stop(void)
{
}
