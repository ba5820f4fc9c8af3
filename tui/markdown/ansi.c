#include "tui/markdown/ansi.h"

#include <utf8proc.h>

static void add_colour(struct buf *out, int base, int colour)
{
    if (colour >= 0)
        buf_format(out, ";%d", colour < 8 ? base + colour : base + 60 + colour - 8);
}

static void add_look(struct buf *out, struct look look)
{
    static const int codes[] = {1, 2, 3, 4, 7}; /* in the order of the attribute bits */
    buf_put(out, "\033[0");
    for (size_t i = 0; i < COUNT(codes); i++)
        if (look.attributes & (unsigned)STYLE_BOLD << i)
            buf_format(out, ";%d", codes[i]);
    add_colour(out, 30, look.foreground);
    add_colour(out, 40, look.background);
    buf_char(out, 'm');
}

static void change_look(struct buf *out, struct look *from, struct look to)
{
    if (from->foreground != to.foreground || from->background != to.background ||
        from->attributes != to.attributes)
        add_look(out, to);
    *from = to;
}

static void add_code(struct buf *out, int32_t code)
{
    utf8proc_uint8_t bytes[4];
    buf_add(out, (const char *)bytes, (size_t)utf8proc_encode_char(code, bytes));
}

static bool is_blank(const struct cell *cell)
{
    return (!cell->code || cell->code == ' ') && !cell->marks[0];
}

void ansi_row(struct buf *out, const struct cell *cells, int width)
{
    static const struct look plain = {-1, -1, 0};
    const struct look *looks =
        theme_default()->looks[theme_colour_refused() ? DEPTH_NONE : DEPTH_16];
    struct look current = plain;
    while (width && is_blank(&cells[width - 1]))
        width--;
    for (const struct cell *cell = cells; cell < cells + width; cell++) {
        if (cell->code == CELL_CONTINUED)
            continue;
        struct look look = looks[cell->style & STYLE_ROLE_MASK];
        look.attributes |= cell->style & ~(unsigned)STYLE_ROLE_MASK;
        change_look(out, &current, look);
        add_code(out, cell->code ? cell->code : ' ');
        for (size_t i = 0; i < CELL_MARKS && cell->marks[i]; i++)
            add_code(out, cell->marks[i]);
    }
    change_look(out, &current, plain);
    buf_char(out, '\n');
}
