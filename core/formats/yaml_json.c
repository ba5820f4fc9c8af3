/* JSON, respelt where libyaml would refuse it or read other text. */
#include <ctype.h>

#include "core/base/text.h"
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

/* Appends the string that opens at `at`, and returns what follows it. */
static const char *respell_string(struct buf *out, const char *at, const char *end)
{
    buf_char(out, *at++);
    while (at < end && *at != '"')
        at += respell_one(out, at, end);
    if (at < end)
        buf_char(out, *at++);
    return at;
}

static bool opens_a_bracket(const char *at, const char *end)
{
    while (at < end && isspace((unsigned char)*at))
        at++;
    return at < end && (*at == '{' || *at == '[');
}

/*
 * Appends a document for as long as its tokens are JSON's, and returns the rest, where a backslash
 * may be only a backslash. The grammar is left to libyaml, which thus blames a slip on its own
 * line.
 */
static const char *respell_tokens(struct buf *out, const char *at, const char *end)
{
    long depth = 0;
    bool in_word = false; /* to YAML, a quote after a bare word is more of the word */
    bool bracketed = opens_a_bracket(at, end);
    while (at < end) {
        if (*at == '\t' && bracketed && depth == 0) { /* YAML would take it for an indent */
            buf_char(out, ' ');
            at++;
        } else if (*at == '"' && !in_word) {
            at = respell_string(out, at, end);
        } else if (*at == '#' && !in_word) {
            while (at < end && *at != '\n' && *at != '\r')
                buf_char(out, *at++);
        } else if (*at && strchr(depth > 0 ? " \t\r\n{}[],:" : " \t\r\n{[", *at)) {
            depth += (*at == '{' || *at == '[') - (*at == '}' || *at == ']');
            in_word = in_word && strchr(" \t\r\n:", *at);
            buf_char(out, *at++);
        } else if (depth > 0 && (isalnum((unsigned char)*at) || (*at && strchr("+-.", *at)))) {
            in_word = true;
            buf_char(out, *at++);
        } else {
            break;
        }
    }
    return at;
}

void yaml_respell_json(struct buf *out, const char *bytes, size_t length)
{
    const char *at = bytes, *end = bytes + length;
    while (at < end) {
        const char *stop = next_document(at, end);
        size_t lead = end - at >= 3 && !memcmp(at, "\xef\xbb\xbf", 3) ? 3 : 0;
        lead += marker_length(at + lead, stop);
        buf_add(out, at, lead);
        at = respell_tokens(out, at + lead, stop);
        buf_add(out, at, (size_t)(stop - at));
        at = stop;
    }
}
