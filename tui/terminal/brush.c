#include "tui/terminal/brush.h"

#include "core/base/utf8.h"
#include "tui/terminal/looks.h"

static void put_number(struct buf *out, int number)
{
    if (number >= 10)
        put_number(out, number / 10);
    buf_char(out, (char)('0' + number % 10));
}

static void put_step(struct buf *out, int count, char direction)
{
    buf_put(out, "\033[");
    if (count > 1)
        put_number(out, count);
    buf_char(out, direction);
}

void brush_move(struct brush *brush, int x, int y)
{
    struct buf *out = &brush->out;
    bool level = y == brush->y, known = brush->x != BRUSH_LOST;
    if (level && x == brush->x)
        return;
    if (level && known && x == brush->x - 1) {
        buf_char(out, '\b');
    } else if (!x && brush->y != BRUSH_LOST && (level || y == brush->y + 1)) {
        buf_put(out, level ? "\r" : "\r\n");
    } else if (level && known) {
        put_step(out, abs(x - brush->x), x > brush->x ? 'C' : 'D');
    } else {
        buf_put(out, "\033[");
        put_number(out, y + 1);
        if (x) {
            buf_char(out, ';');
            put_number(out, x + 1);
        }
        buf_char(out, 'H');
    }
    brush->x = x;
    brush->y = y;
}

static void put_parameter(struct buf *out, int number)
{
    if (out->data[out->length - 1] != '[')
        buf_char(out, ';');
    put_number(out, number);
}

/* `base` is 30 for the foreground and 40 for the background. */
static void put_colour(struct buf *out, int colour, int base)
{
    if (colour < 16) {
        put_parameter(out, colour == COLOUR_OWN ? base + 9 : base + colour % 8 + colour / 8 * 60);
        return;
    }
    put_parameter(out, base + 8);
    put_parameter(out, colour >= COLOUR_RGB ? 2 : 5);
    for (int shift = colour >= COLOUR_RGB ? 16 : 0; shift >= 0; shift -= 8)
        put_parameter(out, colour >> shift & 0xff);
}

static bool same_look(struct look a, struct look b)
{
    return a.foreground == b.foreground && a.background == b.background &&
           a.attributes == b.attributes;
}

void brush_dip(struct brush *brush, struct look look)
{
    static const int codes[] = {1, 2, 3, 4, 7}; /* in the order of the attribute bits */
    struct look from = brush->look;
    struct buf *out = &brush->out;
    if (same_look(from, look))
        return;
    buf_put(out, "\033[");
    bool to_plain = same_look(look, LOOK_PLAIN);
    if (to_plain || from.attributes & ~look.attributes) {
        buf_put(out, to_plain ? "" : "0");
        from = LOOK_PLAIN;
    }
    for (size_t i = 0; i < COUNT(codes); i++)
        if (look.attributes & ~from.attributes & (unsigned)STYLE_BOLD << i)
            put_parameter(out, codes[i]);
    if (look.foreground != from.foreground)
        put_colour(out, look.foreground, 30);
    if (look.background != from.background)
        put_colour(out, look.background, 40);
    buf_char(out, 'm');
    brush->look = look;
}

bool brush_suits(const struct brush *brush, const struct cell *cell)
{
    struct look look = looks_of(cell->style);
    if (cell->code || cell->marks[0] ||
        (look.attributes | brush->look.attributes) & (STYLE_UNDERLINE | STYLE_REVERSE))
        return same_look(look, brush->look);
    return look.background == brush->look.background;
}

int brush_write(struct brush *brush, const struct cell *row, int x, int width)
{
    const struct cell *cell = &row[x];
    int32_t code = cell->code > 0 ? cell->code : ' ', shown = looks_glyph(code);
    bool wide = x + 1 < width && cell[1].code == CELL_CONTINUED;
    if (!brush_suits(brush, cell))
        brush_dip(brush, looks_of(cell->style));
    if (shown < 0x80)
        buf_char(&brush->out, (char)shown);
    else
        utf8_put(&brush->out, shown);
    if (wide && shown != code)
        buf_char(&brush->out, ' ');
    for (size_t i = 0; i < CELL_MARKS && cell->marks[i] && looks_glyphs() != GLYPHS_ASCII; i++)
        utf8_put(&brush->out, cell->marks[i]);
    /* Terminals differ over wide characters, and over where the last column leaves the cursor. */
    brush->x = brush->x == BRUSH_LOST || wide ? BRUSH_LOST : x + 1;
    if (x + 1 + wide >= width)
        brush->x = brush->y = BRUSH_LOST;
    return 1 + wide;
}

void brush_scroll(struct brush *brush, int top, int bottom, int count)
{
    buf_format(&brush->out, "\033[%d;%dr", top + 1, bottom + 1);
    brush->x = brush->y = BRUSH_LOST;
    brush_move(brush, 0, count > 0 ? bottom : top);
    for (int i = 0; i < abs(count); i++)
        buf_put(&brush->out, count > 0 ? "\n" : "\033M");
    buf_put(&brush->out, "\033[r");
    brush->x = brush->y = BRUSH_LOST;
}
