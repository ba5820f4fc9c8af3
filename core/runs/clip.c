#include "core/runs/clip.h"

enum { KEPT_BYTES = 4096 };

/* Of the string that opens just before `start`; or `end`. */
static const char *closing_quote(const char *start, const char *end)
{
    for (const char *at = start; (at = memchr(at, '"', (size_t)(end - at))); at++) {
        const char *slash = at;
        while (slash[-1] == '\\')
            slash--;
        if ((at - slash) % 2 == 0)
            return at;
    }
    return end;
}

cJSON *clip_parse(const char *json, size_t length, size_t longest)
{
    if (length <= longest)
        return json_parse(json, NULL);
    AUTO_BUF struct buf kept = {0};
    const char *end = json + length, *rest = json;
    for (const char *at = json; at < end && (at = memchr(at, '"', (size_t)(end - at))); at++) {
        const char *start = at + 1, *cut = start;
        at = closing_quote(start, end);
        if ((size_t)(at - start) <= MAX(longest, 2 * (size_t)KEPT_BYTES))
            continue;
        while (cut < start + KEPT_BYTES)
            cut += *cut != '\\' ? 1 : cut[1] == 'u' ? 6 : 2;
        buf_add(&kept, rest, (size_t)(cut - rest));
        rest = at;
    }
    buf_add(&kept, rest, (size_t)(end - rest));
    return json_parse(kept.data, NULL);
}
