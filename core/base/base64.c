#include "core/base/base64.h"

#include <ctype.h>

static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

void base64_encode(struct buf *out, const char *bytes, size_t length)
{
    for (size_t at = 0; at < length; at += 3) {
        unsigned char in[3] = {0};
        size_t count = MIN(length - at, 3);
        memcpy(in, bytes + at, count);
        unsigned bits = (unsigned)in[0] << 16 | (unsigned)in[1] << 8 | in[2];
        char group[] = "====";
        for (size_t i = 0; i <= count; i++)
            group[i] = digits[bits >> (18 - 6 * i) & 63];
        buf_add(out, group, 4);
    }
}

bool base64_decode(struct buf *out, const char *text, size_t length)
{
    unsigned bits = 0, held = 0;
    bool padded = false;
    for (size_t at = 0; at < length; at++) {
        padded = padded || text[at] == '=';
        if (text[at] == '=' || isspace((unsigned char)text[at]))
            continue;
        const char *digit = memchr(digits, text[at], sizeof digits - 1);
        if (!digit || padded)
            return false;
        bits = (bits & 0xff) << 6 | (unsigned)(digit - digits);
        held += 6;
        if (held >= 8) {
            held -= 8;
            buf_char(out, (char)(bits >> held & 0xff));
        }
    }
    return held < 6;
}
