#include "capabilities/watches/metrics.h"

void metrics_note_route(const char *route, double ms)
{
}

void metrics_note_ask(int change)
{
}
