#include "capabilities/pool.h"

void pool_set_limit(size_t turns)
{
}

bool pool_enter(struct seat *seat, loop_fn *begin, void *context, struct error *err)
{
    return 0;
}

void pool_leave(struct seat *seat)
{
}

size_t pool_busy(void)
{
    return 0;
}

size_t pool_waiting(void)
{
    return 0;
}

void pool_observe(loop_fn *changed, void *context)
{
}
