#include "capabilities/holds/waiting.h"

void holds_publish(int64_t patience_ms)
{
}

void holds_collect(void)
{
}
