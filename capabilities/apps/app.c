#include "capabilities/apps/app.h"

bool app_may(struct doc *app, const char *kind, const char *name)
{
    return 0;
}

bool app_may_write(struct doc *app, const char *collection)
{
    return 0;
}

struct doc *app_persona(struct doc *app, const char *name)
{
    return 0;
}

struct caller app_caller(struct doc *app)
{
    return (struct caller){0};
}
