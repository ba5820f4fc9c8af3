#include "capabilities/mcp/live.h"

void live_welcome(void)
{
}

void live_dismiss(void)
{
}
