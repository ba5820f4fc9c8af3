/* JSON, respelt where libyaml would refuse it or read other text. */
#include <ctype.h>

#include "core/base/text.h"
#include "core/formats/json_size.h"
#include "core/formats/yaml.h"

enum { ESCAPE = 6 }; /* bytes in \uXXXX */

/* What the escape at `at` gives, if it is one of the 1,024 surrogates from `first`; or -1. */
static long surrogate(const char *at, const char *end, long first)
{
    if (end - at < ESCAPE || at[0] != '\\' || at[1] != 'u')
        return -1;
    long place = strtol((char[]){at[2], at[3], at[4], at[5], 0}, NULL, 16) - first;
    return place >= 0 && place < 0x400 ? place : -1;
}

/* YAML 1.1 takes these for line ends, or forbids them. */
static bool needs_escape(int32_t codepoint)
{
    return (codepoint >= 0x7f && codepoint <= 0x9f) || codepoint == 0x2028 || codepoint == 0x2029 ||
           codepoint == 0xfffe || codepoint == 0xffff;
}

/* Appends one character or escape, and returns its length in the source. */
static size_t respell_one(struct buf *out, const char *at, const char *end)
{
    long high = surrogate(at, end, 0xd800);
    long low = high < 0 ? -1 : surrogate(at + ESCAPE, end, 0xdc00);
    if (low >= 0) {
        buf_format(out, "\\U%08lx", 0x10000 + (high << 10) + low);
        return (size_t)2 * ESCAPE;
    }
    if (high >= 0 || surrogate(at, end, 0xdc00) >= 0) {
        buf_put(out, TEXT_UNKNOWN);
        return ESCAPE;
    }
    int32_t codepoint = 0;
    size_t left = (size_t)(end - at);
    size_t length = *at == '\\' ? MIN(left, 2) : text_decode(at, left, &codepoint);
    if (needs_escape(codepoint))
        buf_format(out, "\\u%04x", (unsigned)codepoint);
    else
        buf_add(out, at, length);
    return length;
}

static size_t marker_length(const char *at, const char *end)
{
    return end - at > 3 && !memcmp(at, "---", 3) && isspace((unsigned char)at[3]) ? 3 : 0;
}

/* The next line that starts a document, or the end. */
static const char *next_document(const char *at, const char *end)
{
    while ((at = memchr(at, '\n', (size_t)(end - at))))
        if (marker_length(++at, end))
            return at;
    return end;
}

/* Elsewhere a backslash may be only a backslash. */
static bool is_json(const char *at, const char *end)
{
    at += marker_length(at, end);
    size_t length = (size_t)(end - at);
    AUTO_JSON cJSON *json =
        json_size_check(at, length, NULL) ? json_parse_bytes(at, length, NULL) : NULL;
    return json != NULL;
}

void yaml_respell_json(struct buf *out, const char *bytes, size_t length)
{
    const char *at = bytes, *end = bytes + length;
    for (int count = 0; at < end; count++) {
        const char *stop = count < YAML_ITEMS ? next_document(at, end) : end;
        if (is_json(at, stop))
            while (at < stop)
                at += respell_one(out, at, stop);
        else
            buf_add(out, at, (size_t)(stop - at));
        at = stop;
    }
}
