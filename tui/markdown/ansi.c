#include "tui/markdown/ansi.h"

#include "core/base/utf8.h"
#include "tui/terminal/brush.h"

static bool is_blank(const struct cell *cell)
{
    return (!cell->code || cell->code == ' ') && !cell->marks[0];
}

void ansi_row(struct buf *out, const struct cell *cells, int width)
{
    const struct look *looks =
        theme_default()->looks[theme_colour_refused() ? DEPTH_NONE : DEPTH_16];
    struct brush brush = {*out, .look = LOOK_PLAIN};
    while (width && is_blank(&cells[width - 1]))
        width--;
    for (const struct cell *cell = cells; cell < cells + width; cell++) {
        if (cell->code == CELL_CONTINUED)
            continue;
        struct look look = looks[cell->style & STYLE_ROLE_MASK];
        look.attributes |= cell->style & ~(unsigned)STYLE_ROLE_MASK;
        brush_dip(&brush, look);
        utf8_put(&brush.out, cell->code ? cell->code : ' ');
        for (size_t i = 0; i < CELL_MARKS && cell->marks[i]; i++)
            utf8_put(&brush.out, cell->marks[i]);
    }
    brush_dip(&brush, LOOK_PLAIN);
    buf_char(&brush.out, '\n');
    *out = brush.out;
}
