#include "capabilities/apps/keys.h"

char *app_key_make(struct doc *app, struct error *err)
{
    return 0;
}

struct doc *app_key_check(const char *key, int64_t *id)
{
    return 0;
}

bool app_key_stands(int64_t id)
{
    return 0;
}
