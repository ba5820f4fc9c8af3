#include "tui/terminal/display.h"

#include <vterm.h>

#include "tests/support/dice.h"
#include "tui/canvas/pen.h"
#include "tui/terminal/looks.h"

enum { WIDTH = 37, HEIGHT = 12, LINES_KEPT = 40 };

struct line {
    const char *words[4];
    enum style styles[4];
    int columns[4];
};

static struct line roll_line(struct dice *dice)
{
    static const char *const words[] = {
        "",         "a",      "some words", "北京北京",
        "e\u0301x", "      ", "│",          "a line that is far too long for so narrow a screen"};
    static const enum style styles[] = {STYLE_TEXT,     STYLE_TEXT, STYLE_MUTED, STYLE_DANGER,
                                        STYLE_SELECTED, STYLE_LINK, STYLE_BOLD};
    struct line line;
    for (size_t i = 0; i < COUNT(line.words); i++) {
        line.words[i] = DICE_PICK(dice, words);
        line.styles[i] = DICE_PICK(dice, styles);
        line.columns[i] = (int)dice_roll(dice, WIDTH);
    }
    return line;
}

static void draw(struct canvas canvas, const struct line *lines, size_t first)
{
    for (int y = 0; y < HEIGHT; y++) {
        const struct line *line = &lines[y < 2 || y == HEIGHT - 1 ? (size_t)y : first + (size_t)y];
        for (size_t i = 0; i < COUNT(line->words); i++) {
            struct pen pen = pen_at(canvas, line->columns[i], y);
            pen_put(&pen, line->styles[i], line->words[i]);
        }
    }
}

static int colour_of(const VTermColor *colour)
{
    if (VTERM_COLOR_IS_DEFAULT_FG(colour) || VTERM_COLOR_IS_DEFAULT_BG(colour))
        return COLOUR_OWN;
    return VTERM_COLOR_IS_INDEXED(colour)
               ? colour->indexed.idx
               : COLOUR_RGB | colour->rgb.red << 16 | colour->rgb.green << 8 | colour->rgb.blue;
}

static void expect_cell(VTerm *term, const struct cell *cell, int x, int y)
{
    VTermScreenCell got;
    vterm_screen_get_cell(vterm_obtain_screen(term), (VTermPos){y, x}, &got);
    struct look look = looks_of(cell->style);
    int32_t code = got.chars[0] == ' ' ? 0 : (int32_t)got.chars[0];
    bool inked = cell->code || look.attributes & (STYLE_REVERSE | STYLE_UNDERLINE);
    bool same = code == cell->code && (!code || got.chars[1] == cell->marks[0]) &&
                colour_of(&got.bg) == look.background &&
                got.attrs.reverse == !!(look.attributes & STYLE_REVERSE) &&
                !got.attrs.underline == !(look.attributes & STYLE_UNDERLINE) &&
                (!inked || (colour_of(&got.fg) == look.foreground &&
                            got.attrs.bold == !!(look.attributes & STYLE_BOLD)));
    if (!same)
        cr_assert_fail("cell %d,%d shows U+%04X for U+%04X, or in another look", x, y, code,
                       cell->code);
}

/* Lines scroll both ways and change, as in a conversation. Gives the bytes that it took. */
static size_t expect_faithful(const char *type, const char *theme_name)
{
    setenv("TERM", type, true);
    unsetenv("NO_COLOR");
    struct error err;
    struct theme theme;
    theme_read(&(struct config){.tree = (cJSON *)theme_shipped(theme_name)}, &theme);
    looks_use(&theme);
    cr_assert(display_open(&err));
    display_reset(WIDTH, HEIGHT);
    VTerm *term = vterm_new(HEIGHT, WIDTH);
    vterm_set_utf8(term, true);
    vterm_screen_reset(vterm_obtain_screen(term), true);

    struct dice dice = {11};
    struct line lines[LINES_KEPT];
    for (size_t i = 0; i < LINES_KEPT; i++)
        lines[i] = roll_line(&dice);
    size_t bytes = 0;
    for (size_t frame = 0, first = 9; frame < 1500; frame++) {
        first = (first + LINES_KEPT - HEIGHT - 3 + dice_roll(&dice, 7)) % (LINES_KEPT - HEIGHT);
        lines[dice_roll(&dice, LINES_KEPT)] = roll_line(&dice);
        struct canvas canvas = display_canvas();
        draw(canvas, lines, first);
        VTermPos wanted = {(int)dice_roll(&dice, HEIGHT), (int)dice_roll(&dice, WIDTH)}, cursor;
        canvas_cursor(canvas, wanted.col, wanted.row);
        struct cell cells[HEIGHT][WIDTH];
        memcpy(cells, canvas.grid->cells, sizeof cells);

        const struct buf *out = display_frame();
        vterm_input_write(term, out->data, out->length);
        bytes += out->length;

        for (int y = 0; y < HEIGHT; y++)
            for (int x = 0; x < WIDTH; x++)
                if (cells[y][x].code != CELL_CONTINUED)
                    expect_cell(term, &cells[y][x], x, y);
        vterm_state_get_cursorpos(vterm_obtain_state(term), &cursor);
        cr_assert(cursor.row == wanted.row && cursor.col == wanted.col);
    }
    vterm_free(term);
    display_close();
    return bytes / 1500;
}

Test(display, the_terminal_shows_each_frame_and_scrolls_what_moved)
{
    cr_assert_lt(expect_faithful("xterm-256color", "default"), 400);
}

Test(display, a_theme_s_background_survives_erasing_and_scrolling)
{
    setenv("COLORTERM", "truecolor", true);
    expect_faithful("xterm-256color", "abyss");
}

Test(display, it_is_painted_where_erasing_would_not_leave_it)
{
    expect_faithful("screen-256color", "daylight");
}
