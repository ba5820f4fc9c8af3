#include "capabilities/automation/automations.h"

void automations_start(enum runtime runtime)
{
}

void automations_poked(void)
{
}

void automations_stop(void)
{
}

void automations_tell(const char *trigger, const char *key, cJSON *data)
{
}
