#include "tui/terminal/looks.h"

#include <ctype.h>

#include "core/base/text.h"
#include "tui/terminal/charset.h"
#include "tui/terminal/description.h"

static enum depth depth = DEPTHS;       /* until it is forced or found */
static enum glyphs glyphs = GLYPH_SETS; /* likewise */
static struct theme theme;
static bool themed, cursor_coloured, erases_well;
static struct look roles[STYLE_ROLES];
static unsigned attributes; /* those that the terminal has */

void looks_force_depth(enum depth forced)
{
    depth = forced;
}

void looks_force_glyphs(enum glyphs forced)
{
    glyphs = charset_choose() ? forced : GLYPHS_ASCII;
}

void looks_use(const struct theme *wanted)
{
    theme = *wanted;
    themed = true;
}

static const char *term_name(void)
{
    const char *name = getenv("TERM");
    return name ? name : "";
}

static bool term_has_any(const char *const *parts)
{
    while (*parts && !strstr(term_name(), *parts))
        parts++;
    return *parts;
}

static enum glyphs find_glyphs(void)
{
    static const char *const old[] = {"ansi", "cons25", "mach", "sun", "wy", NULL};
    const char *name = term_name();
    bool dec = text_starts(name, "vt") && isdigit((unsigned char)name[2]);
    if (!charset_choose() || dec || term_has_any(old))
        return GLYPHS_ASCII;
    return strstr(name, "linux") ? GLYPHS_CONSOLE : GLYPHS_UNICODE;
}

enum glyphs looks_glyphs(void)
{
    if (glyphs == GLYPH_SETS)
        glyphs = find_glyphs();
    return glyphs;
}

/* TERM crosses SSH, and COLORTERM seldom does. GNU screen inherits COLORTERM without earning it. */
static bool truecolour_claimed(void)
{
    static const char *const known[] = {"direct",  "kitty", "ghostty", "alacritty",
                                        "wezterm", "foot",  "contour", NULL};
    const char *claim = getenv("COLORTERM");
    return !getenv("STY") &&
           (text_same(claim, "truecolor") || text_same(claim, "24bit") || term_has_any(known));
}

static enum depth find_depth(void)
{
    int count = description_load() ? description_number("colors") : 0;
    if (count < 8 || theme_colour_refused())
        return DEPTH_NONE;
    if (count < 256)
        return DEPTH_16;
    return count > 256 || truecolour_claimed() ? DEPTH_TRUE : DEPTH_256;
}

enum depth looks_depth(void)
{
    if (depth == DEPTHS)
        depth = find_depth();
    return depth;
}

/* With eight colours a bright one becomes its plain twin, unless that is the background. */
static struct look within_eight(struct look look)
{
    if (look.foreground == 8 && look.background <= 0)
        return (struct look){COLOUR_OWN, look.background, look.attributes | STYLE_DIM};
    look.foreground %= 8;
    look.background %= 8;
    if (look.foreground == look.background && look.background != COLOUR_OWN)
        look.foreground = colour_against(look.background) % 8;
    return look;
}

static void find_attributes(void)
{
    static const char *const names[] = {"bold", "dim", "sitm", "smul", "rev"};
    attributes = 0;
    for (size_t i = 0; i < COUNT(names); i++)
        attributes |= description_string(names[i]) ? (unsigned)STYLE_BOLD << i : 0;
}

void looks_apply(struct buf *out)
{
    const struct look *looks = (themed ? &theme : theme_default())->looks[looks_depth()];
    bool eight = depth == DEPTH_16 && description_number("colors") < 16;
    for (size_t role = 0; role < STYLE_ROLES; role++)
        roles[role] = eight ? within_eight(looks[role]) : looks[role];
    find_attributes();

    struct look text = roles[STYLE_TEXT];
    /* tmux erases with the background colour, though its description does not say so. */
    bool coloured = description_flag("bce") || text_starts(term_name(), "tmux-256");
    erases_well = (text.background == COLOUR_OWN || coloured) &&
                  !(text.attributes & (STYLE_UNDERLINE | STYLE_REVERSE));
    /* The terminal's own cursor may not show on a theme's background. */
    buf_put(out, looks_farewell());
    cursor_coloured =
        depth >= DEPTH_256 && text.foreground != COLOUR_OWN && text.background != COLOUR_OWN;
    if (cursor_coloured)
        buf_format(out, "\033]12;#%06x\a", (unsigned)colour_rgb(text.foreground));
}

const char *looks_farewell(void)
{
    return cursor_coloured ? "\033]112\a" : "";
}

struct look looks_of(unsigned style)
{
    struct look look = roles[MIN(style & STYLE_ROLE_MASK, STYLE_ROLES - 1)];
    look.attributes = (look.attributes | style) & attributes;
    return look;
}

bool looks_erase_well(void)
{
    return erases_well;
}

int32_t looks_glyph(int32_t code)
{
    if (glyphs == GLYPHS_ASCII)
        return (unsigned char)ascii_for(code);
    return glyphs == GLYPHS_CONSOLE ? ascii_for_console(code) : code;
}
