#include "core/base/entity.h"

#include <utf8proc.h>

#include "core/base/utf8.h"

/* Names of consecutive characters: the upper half of Latin-1, and the small Greek letters. */
static const struct {
    int32_t first;
    const char *names;
} runs[] = {
    {0xa0, " nbsp iexcl cent pound curren yen brvbar sect uml copy ordf laquo not shy reg macr deg "
           "plusmn sup2 sup3 acute micro para middot cedil sup1 ordm raquo frac14 frac12 frac34 "
           "iquest Agrave Aacute Acirc Atilde Auml Aring AElig Ccedil Egrave Eacute Ecirc Euml "
           "Igrave Iacute Icirc Iuml ETH Ntilde Ograve Oacute Ocirc Otilde Ouml times Oslash "
           "Ugrave Uacute Ucirc Uuml Yacute THORN szlig agrave aacute acirc atilde auml aring "
           "aelig ccedil egrave eacute ecirc euml igrave iacute icirc iuml eth ntilde ograve "
           "oacute ocirc otilde ouml divide oslash ugrave uacute ucirc uuml yacute thorn yuml "},
    {0x3b1, " alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi omicron pi "
            "rho sigmaf sigma tau upsilon phi chi psi omega "},
};

static const struct {
    const char *name;
    int32_t code;
} entities[] = {
    {"amp", 0x26},      {"lt", 0x3c},       {"gt", 0x3e},       {"quot", 0x22},
    {"apos", 0x27},     {"trade", 0x2122},  {"minus", 0x2212},  {"bull", 0x2022},
    {"hellip", 0x2026}, {"ndash", 0x2013},  {"mdash", 0x2014},  {"lsquo", 0x2018},
    {"rsquo", 0x2019},  {"ldquo", 0x201c},  {"rdquo", 0x201d},  {"larr", 0x2190},
    {"rarr", 0x2192},   {"uarr", 0x2191},   {"darr", 0x2193},   {"harr", 0x2194},
    {"rArr", 0x21d2},   {"le", 0x2264},     {"ge", 0x2265},     {"ne", 0x2260},
    {"asymp", 0x2248},  {"infin", 0x221e},  {"sum", 0x2211},    {"radic", 0x221a},
    {"euro", 0x20ac},   {"dagger", 0x2020}, {"check", 0x2713},  {"vert", 0x7c},
    {"OElig", 0x152},   {"oelig", 0x153},   {"Scaron", 0x160},  {"scaron", 0x161},
    {"ensp", 0x2002},   {"emsp", 0x2003},   {"thinsp", 0x2009}, {"zwnj", 0x200c},
    {"zwj", 0x200d},    {"sbquo", 0x201a},  {"bdquo", 0x201e},  {"lsaquo", 0x2039},
    {"rsaquo", 0x203a}, {"prime", 0x2032},  {"permil", 0x2030},
};

static long code_of(const char *name, size_t length)
{
    if (*name == '#')
        return name[1] == 'x' || name[1] == 'X' ? strtol(name + 2, NULL, 16)
                                                : strtol(name + 1, NULL, 10);
    for (size_t i = 0; i < COUNT(entities); i++)
        if (strncmp(entities[i].name, name, length) == 0 && !entities[i].name[length])
            return entities[i].code;
    for (size_t i = 0; i < COUNT(runs); i++) {
        long code = runs[i].first;
        for (const char *at = runs[i].names; at[1]; at = strchr(at + 1, ' '), code++)
            if (strncmp(at + 1, name, length) == 0 && at[1 + length] == ' ')
                return code;
    }
    return 0;
}

void entity_decode(struct buf *out, const char *reference, size_t length)
{
    long code = code_of(reference + 1, length - 2);
    if (code < ' ' || code > INT32_MAX || !utf8proc_codepoint_valid((int32_t)code))
        buf_add(out, reference, length);
    else
        utf8_put(out, (int32_t)code);
}
