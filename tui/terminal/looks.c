#include "tui/terminal/looks.h"

#include <ctype.h>
#include <curses.h>
#include <unistd.h>

#include "core/base/file.h"
#include "core/base/text.h"
#include "tui/terminal/charset.h"
#include "tui/terminal/looks_curses.h"
#include "tui/terminal/terminfo.h"

/* Last, because its macros take common words. */
#include <term.h>

#define STAND_IN "xterm-256color"

static enum depth depth = DEPTHS;       /* until it is forced or found */
static enum glyphs glyphs = GLYPH_SETS; /* likewise */
static struct theme theme;
static bool themed, opened, coloured, painted, cursor_coloured;
static struct {
    short pair;
    unsigned attributes;
} roles[STYLE_ROLES];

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

static enum depth depth_of_loaded(void)
{
    int count = tigetnum("colors");
    if (count < 8 || theme_colour_refused())
        return DEPTH_NONE;
    if (count < 256)
        return DEPTH_16;
    return count > 256 || truecolour_claimed() ? DEPTH_TRUE : DEPTH_256;
}

/* Gives the name of the description that it loaded, or NULL. */
static const char *load_description(void)
{
    const char *const names[] = {term_name(), STAND_IN};
    int status;
    for (size_t i = 0; i < COUNT(names); i++)
        if (setupterm(names[i], STDOUT_FILENO, &status) == OK)
            return names[i];
    return NULL;
}

enum depth looks_depth(void)
{
    if (depth == DEPTHS && load_description()) {
        depth = depth_of_loaded();
        del_curterm(cur_term);
    }
    return depth == DEPTHS ? DEPTH_NONE : depth;
}

static bool loaded_is_enough(void)
{
    if (depth == DEPTH_NONE)
        return true;
    /* Without bce, a theme's background is painted with spaces. */
    if (depth == DEPTH_TRUE || (themed && terminfo_omits_bce(term_name())))
        return false;
    int count = tigetnum("colors");
    return count == 256 || (depth == DEPTH_16 && count >= 8 && count < 256);
}

static bool open_with_colours(void)
{
    const char *name = load_description();
    if (!name)
        return false;
    if (depth == DEPTHS)
        depth = depth_of_loaded();
    AUTO_FREE char *entry = loaded_is_enough() ? NULL : terminfo_with_colours(name);
    del_curterm(cur_term);
    if (!entry)
        return newterm(name, stdout, stdin);

    AUTO_FREE char *theirs = NULL;
    xreplace(&theirs, getenv("TERMINFO"));
    setenv("TERMINFO", entry, true);
    bool made = newterm(name, stdout, stdin);
    if (theirs)
        setenv("TERMINFO", theirs, true);
    else
        unsetenv("TERMINFO");
    return made;
}

bool looks_open_screen(void)
{
    looks_glyphs();
    coloured = painted = opened = false;
    if (depth != DEPTHS || themed || truecolour_claimed())
        return open_with_colours();
    /* Most terminals need their description read only once. */
    if (!newterm(NULL, stdout, stdin) && !newterm(STAND_IN, stdout, stdin))
        return false;
    depth = depth_of_loaded();
    return true;
}

static void start_colours(void)
{
    coloured = depth != DEPTH_NONE && has_colors() && start_color() == OK &&
               use_default_colors() == OK && COLOR_PAIRS > STYLE_ROLES;
    if (!coloured)
        depth = DEPTH_NONE;
    else if (depth == DEPTH_TRUE && COLORS <= COLOUR_RGB)
        depth = COLORS == 256 ? DEPTH_256 : DEPTH_16;
    opened = true;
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

static struct look look_for(size_t role)
{
    struct look look = (themed ? &theme : theme_default())->looks[depth][role];
    /* A description with direct colour also has only eight of the palette. */
    bool eight = COLORS < 16 || COLORS == COLOUR_RGB;
    return depth == DEPTH_16 && eight ? within_eight(look) : look;
}

const char *looks_farewell(void)
{
    return cursor_coloured ? "\033]112\a" : "";
}

/* Undoes the last theme's colours. The terminal's own cursor may not show on the new background. */
static void prepare_for(struct look text)
{
    AUTO_BUF struct buf out = {0};
    buf_format(&out, "%s%s", painted ? "\033[m" : "", looks_farewell());
    painted = text.foreground != COLOUR_OWN || text.background != COLOUR_OWN;
    cursor_coloured =
        COLORS >= 256 && text.foreground != COLOUR_OWN && text.background != COLOUR_OWN;
    if (cursor_coloured)
        buf_format(&out, "\033]12;#%06x\a", (unsigned)colour_rgb(text.foreground));
    if (out.length)
        file_write_fd(STDOUT_FILENO, out.data, out.length);
}

void looks_apply(void)
{
    if (!opened)
        start_colours();
    /* Plain text is pair 0, which ncurses leaves set, so that an echoed key costs one byte. */
    struct look text = look_for(STYLE_TEXT);
    prepare_for(text);
    if (coloured)
        assume_default_colors(text.foreground, text.background);
    for (size_t role = 0; role < STYLE_ROLES; role++) {
        struct look look = look_for(role);
        bool plain = look.foreground == text.foreground && look.background == text.background;
        roles[role].pair = (short)(plain ? 0 : role + 1);
        roles[role].attributes = look.attributes;
        if (!plain)
            init_extended_pair(roles[role].pair, look.foreground, look.background);
    }
}

bool looks_are_wide(void)
{
    return glyphs != GLYPHS_ASCII;
}

cchar_t looks_convert(const struct cell *cell)
{
    static const attr_t flags[] = {A_BOLD, A_DIM, A_ITALIC, A_UNDERLINE, A_REVERSE};
    int role = MIN(cell->style & STYLE_ROLE_MASK, STYLE_ROLES - 1);
    attr_t attributes = A_NORMAL;
    for (size_t i = 0; i < COUNT(flags); i++)
        if ((roles[role].attributes | cell->style) & (unsigned)STYLE_BOLD << i)
            attributes |= flags[i];

    wchar_t codes[CELL_MARKS + 2] = {cell->code > 0 ? cell->code : ' '};
    if (glyphs == GLYPHS_ASCII)
        codes[0] = (unsigned char)ascii_for(codes[0]);
    else if (glyphs == GLYPHS_CONSOLE)
        codes[0] = ascii_for_console(codes[0]);
    for (size_t i = 0; glyphs != GLYPHS_ASCII && i < CELL_MARKS; i++)
        codes[i + 1] = cell->marks[i];
    cchar_t converted;
    setcchar(&converted, codes, attributes, roles[role].pair, NULL);
    return converted;
}
