/* Tests write JSON with ' for ", so that it needs no backslashes. */
#pragma once

#include "core/base/mem.h"

/* A copy that is JSON. The caller frees it. */
static inline char *quotes_doubled(const char *text)
{
    char *json = xstrdup(text);
    for (char *at = json; (at = strchr(at, '\''));)
        *at = '"';
    return json;
}
