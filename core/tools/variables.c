#include "core/tools/variables.h"

#include <ctype.h>

#include "core/base/text.h"

bool variable_next(const char *text, struct variable *variable)
{
    for (const char *at = text + variable->at + variable->length; (at = strstr(at, "${")); at++) {
        const char *name = at + 2, *after = name;
        while (isalnum((unsigned char)*after) || *after == '_')
            after++;
        size_t length = (size_t)(after - name);
        const char *fallback = text_starts(after, ":-") ? after + 2 : NULL;
        const char *end = fallback ? strchr(fallback, '}') : after;
        if (!end)
            return false;
        if (*end != '}' || !length || length >= sizeof variable->name)
            continue;
        *variable = (struct variable){(size_t)(at - text), (size_t)(end + 1 - at), "", fallback,
                                      fallback ? (size_t)(end - fallback) : 0};
        memcpy(variable->name, name, length);
        return true;
    }
    return false;
}

bool variables_expand(const char *text, struct buf *out, struct error *err)
{
    size_t done = 0;
    for (struct variable variable = {0}; variable_next(text, &variable);) {
        const char *value = getenv(variable.name);
        buf_add(out, text + done, variable.at - done);
        done = variable.at + variable.length;
        if (variable.fallback && (!value || !*value))
            buf_add(out, variable.fallback, variable.fallback_length);
        else if (value)
            buf_put(out, value);
        else
            return fail(err, "the variable %s is not set; set it and start levi again",
                        variable.name);
    }
    buf_put(out, text + done);
    return true;
}
