#include "capabilities/watches/remedy.h"

void remedy_begin(struct doc *watch, struct reading reading)
{
}

void remedies_stop(void)
{
}
