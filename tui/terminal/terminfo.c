/* The format is that of term(5), with 32-bit numbers. */
#include "tui/terminal/terminfo.h"

#include <curses.h>
#include <term.h>

#include "core/base/text.h"
#include "tui/canvas/colour.h"

enum { MAGIC = 01036, ABSENT = -1, PAIRS = 256 };

/* Each range of colours has its own spelling. Semicolons are understood more widely than colons. */
#define SET_COLOUR(usual, bright)                                                                  \
    "\033[%?%p1%{8}%<%t" usual "%p1%d%e%p1%{16}%<%t" bright "%p1%{8}%-%d%e%p1%{256}%<%t" usual     \
    "8;5;%p1%d%e" usual "8;2;%p1%{65536}%/%{255}%&%d;%p1%{256}%/%{255}%&%d;%p1%{255}%&%d%;m"

static const struct {
    const char *name, *value;
} replaced[] = {
    {"setaf", SET_COLOUR("3", "9")},
    {"setab", SET_COLOUR("4", "10")},
    {"op", "\033[39;49m"},
    /* Nothing may change the user's palette. */
    {"oc", NULL},
    {"initc", NULL},
    {"initp", NULL},
    {"scp", NULL},
};

static void put(struct buf *out, long value, int bytes)
{
    for (int i = 0; i < bytes; i++)
        buf_char(out, (char)((unsigned long)value >> 8 * i));
}

static void align(struct buf *out)
{
    put(out, 0, (int)(out->length % 2));
}

bool terminfo_omits_bce(const char *name)
{
    return text_starts(name, "tmux-256");
}

static bool flag_for(const char *capability, const char *name)
{
    if (text_same(capability, "bce") && terminfo_omits_bce(name))
        return true;
    return !text_same(capability, "ccc") && tigetflag(capability) > 0;
}

static int number_for(const char *capability)
{
    if (text_same(capability, "colors"))
        return 2 * COLOUR_RGB;
    return text_same(capability, "pairs") ? PAIRS : MAX(tigetnum(capability), ABSENT);
}

static const char *string_for(const char *capability)
{
    /* The decoder reads keys without their descriptions. */
    if (*capability == 'k')
        return NULL;
    for (size_t i = 0; i < COUNT(replaced); i++)
        if (text_same(capability, replaced[i].name))
            return replaced[i].value;
    return tigetstr(capability);
}

static void put_standard(struct buf *out, const char *name)
{
    AUTO_BUF struct buf flags = {0};
    AUTO_BUF struct buf numbers = {0};
    AUTO_BUF struct buf offsets = {0};
    AUTO_BUF struct buf strings = {0};
    for (size_t i = 0; boolnames[i]; i++)
        put(&flags, flag_for(boolnames[i], name), 1);
    for (size_t i = 0; numnames[i]; i++)
        put(&numbers, number_for(numnames[i]), 4);
    for (size_t i = 0; strnames[i]; i++) {
        const char *value = string_for(strnames[i]);
        put(&offsets, value ? (long)strings.length : ABSENT, 2);
        if (value)
            buf_add(&strings, value, strlen(value) + 1);
    }
    const size_t header[] = {
        MAGIC,         strlen(name) + 1, flags.length, numbers.length / 4, offsets.length / 2,
        strings.length};
    for (size_t i = 0; i < COUNT(header); i++)
        put(out, (long)header[i], 2);
    buf_add(out, name, strlen(name) + 1);
    buf_add(out, flags.data, flags.length);
    align(out);
    buf_add(out, numbers.data, numbers.length);
    buf_add(out, offsets.data, offsets.length);
    buf_add(out, strings.data, strings.length);
    align(out);
}

/* AX: each colour can be reset alone. RGB: colours are values, so ncurses keeps no table of them.
 */
static void put_extended(struct buf *out)
{
    static const char names[] = "AX\0RGB";
    const long header[] = {2, 0, 0, 2, sizeof names};
    for (size_t i = 0; i < COUNT(header); i++)
        put(out, header[i], 2);
    put(out, true, 1);
    put(out, true, 1);
    put(out, 0, 2);
    put(out, sizeof "AX", 2);
    buf_add(out, names, sizeof names);
}

char *terminfo_with_colours(const char *name)
{
    AUTO_BUF struct buf entry = {0};
    put_standard(&entry, name);
    put_extended(&entry);
    struct buf text = {0};
    buf_put(&text, "hex:");
    for (size_t i = 0; i < entry.length; i++) {
        unsigned char byte = (unsigned char)entry.data[i];
        buf_char(&text, "0123456789ABCDEF"[byte >> 4]);
        buf_char(&text, "0123456789ABCDEF"[byte & 15]);
    }
    return buf_take(&text);
}
