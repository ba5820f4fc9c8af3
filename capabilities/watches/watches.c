#include "capabilities/watches/watches.h"

void watches_start(void)
{
}

void watches_poked(void)
{
}

void watches_stop(void)
{
}

struct reading watch_read(struct doc *watch)
{
    return (struct reading){0};
}
