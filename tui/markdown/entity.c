#include "tui/markdown/entity.h"

#include <utf8proc.h>

static const struct {
    const char *name;
    int32_t code;
} entities[] = {
    {"amp", 0x26},      {"lt", 0x3c},      {"gt", 0x3e},       {"quot", 0x22},    {"apos", 0x27},
    {"nbsp", 0xa0},     {"copy", 0xa9},    {"reg", 0xae},      {"trade", 0x2122}, {"deg", 0xb0},
    {"plusmn", 0xb1},   {"times", 0xd7},   {"divide", 0xf7},   {"minus", 0x2212}, {"micro", 0xb5},
    {"middot", 0xb7},   {"bull", 0x2022},  {"hellip", 0x2026}, {"ndash", 0x2013}, {"mdash", 0x2014},
    {"lsquo", 0x2018},  {"rsquo", 0x2019}, {"ldquo", 0x201c},  {"rdquo", 0x201d}, {"laquo", 0xab},
    {"raquo", 0xbb},    {"larr", 0x2190},  {"rarr", 0x2192},   {"uarr", 0x2191},  {"darr", 0x2193},
    {"harr", 0x2194},   {"rArr", 0x21d2},  {"le", 0x2264},     {"ge", 0x2265},    {"ne", 0x2260},
    {"asymp", 0x2248},  {"infin", 0x221e}, {"sum", 0x2211},    {"radic", 0x221a}, {"sup2", 0xb2},
    {"sup3", 0xb3},     {"frac12", 0xbd},  {"frac14", 0xbc},   {"frac34", 0xbe},  {"euro", 0x20ac},
    {"pound", 0xa3},    {"yen", 0xa5},     {"cent", 0xa2},     {"sect", 0xa7},    {"para", 0xb6},
    {"dagger", 0x2020}, {"check", 0x2713}, {"alpha", 0x3b1},   {"beta", 0x3b2},   {"gamma", 0x3b3},
    {"delta", 0x3b4},   {"lambda", 0x3bb}, {"mu", 0x3bc},      {"pi", 0x3c0},     {"sigma", 0x3c3},
    {"agrave", 0xe0},   {"aacute", 0xe1},  {"auml", 0xe4},     {"ccedil", 0xe7},  {"egrave", 0xe8},
    {"eacute", 0xe9},   {"ntilde", 0xf1},  {"ouml", 0xf6},     {"uuml", 0xfc},    {"szlig", 0xdf},
    {"vert", 0x7c},
};

static long code_of(const char *name, size_t length)
{
    if (*name == '#')
        return name[1] == 'x' || name[1] == 'X' ? strtol(name + 2, NULL, 16)
                                                : strtol(name + 1, NULL, 10);
    for (size_t i = 0; i < COUNT(entities); i++)
        if (strncmp(entities[i].name, name, length) == 0 && !entities[i].name[length])
            return entities[i].code;
    return 0;
}

void entity_decode(struct buf *out, const char *reference, size_t length)
{
    long code = code_of(reference + 1, length - 2);
    utf8proc_uint8_t bytes[4];
    if (code < ' ' || !utf8proc_codepoint_valid((int32_t)code))
        buf_add(out, reference, length);
    else
        buf_add(out, (const char *)bytes, (size_t)utf8proc_encode_char((int32_t)code, bytes));
}
