#include "core/formats/json_size.h"

bool json_size_check(const char *bytes, size_t length, struct error *err)
{
    if (length <= JSON_DEPTH)
        return true;
    long depth = 0, values = 1;
    bool opened = false;
    for (const char *at = bytes, *end = bytes + length; at < end; at++) {
        if ((unsigned char)*at <= ' ')
            continue;
        bool closes = *at == ']' || *at == '}';
        values += *at == ',' || (opened && !closes);
        opened = *at == '[' || *at == '{';
        depth += opened - closes;
        if (depth > JSON_DEPTH)
            return fail(err, "the JSON is nested deeper than the limit of %d", JSON_DEPTH);
        if (values > JSON_VALUES)
            return fail(err, "the JSON has more values than the limit of %d", JSON_VALUES);
        if (*at == '"')
            while (at + 1 < end && *++at != '"')
                at += *at == '\\' && at + 1 < end;
    }
    return true;
}
