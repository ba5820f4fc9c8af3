#include "tui/canvas/canvas.h"

struct rect rect_overlap(struct rect a, struct rect b)
{
    int x = MAX(a.x, b.x), y = MAX(a.y, b.y);
    int width = MIN(a.x + a.width, b.x + b.width) - x;
    int height = MIN(a.y + a.height, b.y + b.height) - y;
    return width > 0 && height > 0 ? (struct rect){x, y, width, height} : (struct rect){x, y, 0, 0};
}

struct canvas grid_reset(struct grid *grid, int width, int height)
{
    size_t size = (size_t)width * (size_t)height * sizeof(struct cell);
    if (!grid->cells || width != grid->width || height != grid->height)
        grid->cells = xrealloc(grid->cells, MAX(size, 1));
    memset(grid->cells, 0, size);
    *grid = (struct grid){width, height, grid->cells};
    return (struct canvas){width, height, grid, .clip = {0, 0, width, height}};
}

void grid_free(struct grid *grid)
{
    free(grid->cells);
    *grid = (struct grid){0};
}

struct canvas canvas_part(struct canvas canvas, struct rect part)
{
    part = (struct rect){canvas.left + part.x, canvas.top + part.y, MAX(part.width, 0),
                         MAX(part.height, 0)};
    return (struct canvas){part.width, part.height, canvas.grid,
                           part.x,     part.y,      rect_overlap(canvas.clip, part)};
}

struct canvas canvas_inset(struct canvas canvas, int columns, int rows)
{
    return canvas_part(
        canvas, (struct rect){columns, rows, canvas.width - 2 * columns, canvas.height - 2 * rows});
}

struct canvas canvas_row(struct canvas canvas, int y)
{
    return canvas_part(canvas, (struct rect){0, y, canvas.width, 1});
}

static struct canvas take_rows(struct canvas *canvas, int rows, bool from_end)
{
    rows = CLAMP(rows, 0, canvas->height);
    int rest = canvas->height - rows;
    struct canvas whole = *canvas;
    *canvas = canvas_part(whole, (struct rect){0, from_end ? 0 : rows, whole.width, rest});
    return canvas_part(whole, (struct rect){0, from_end ? rest : 0, whole.width, rows});
}

static struct canvas take_columns(struct canvas *canvas, int columns, bool from_end)
{
    columns = CLAMP(columns, 0, canvas->width);
    int rest = canvas->width - columns;
    struct canvas whole = *canvas;
    *canvas = canvas_part(whole, (struct rect){from_end ? 0 : columns, 0, rest, whole.height});
    return canvas_part(whole, (struct rect){from_end ? rest : 0, 0, columns, whole.height});
}

struct canvas canvas_take_top(struct canvas *canvas, int rows)
{
    return take_rows(canvas, rows, false);
}

struct canvas canvas_take_bottom(struct canvas *canvas, int rows)
{
    return take_rows(canvas, rows, true);
}

struct canvas canvas_take_left(struct canvas *canvas, int columns)
{
    return take_columns(canvas, columns, false);
}

struct canvas canvas_take_right(struct canvas *canvas, int columns)
{
    return take_columns(canvas, columns, true);
}

/* The part of a run of cells that the canvas shows, in the grid's coordinates. */
static struct rect visible(const struct canvas *canvas, int x, int y, int count)
{
    return rect_overlap(canvas->clip, (struct rect){canvas->left + x, canvas->top + y, count, 1});
}

static struct cell *cell_at(const struct grid *grid, int x, int y)
{
    return grid->cells + (ptrdiff_t)y * grid->width + x;
}

/* The cells of a run that is about to be overwritten, after blanking any half that it strands. */
static struct cell *claim(const struct grid *grid, struct rect run)
{
    struct cell *cells = cell_at(grid, run.x, run.y);
    if (cells[0].code == CELL_CONTINUED)
        cells[-1] = (struct cell){.style = cells[-1].style};
    if (run.x + run.width < grid->width && cells[run.width].code == CELL_CONTINUED)
        cells[run.width].code = 0;
    return cells;
}

static struct cell cell_of(int32_t code, enum style style)
{
    return (struct cell){.code = code == ' ' ? 0 : code, .style = (uint16_t)style};
}

static void put_cell(const struct canvas *canvas, int x, int y, struct cell cell, int width)
{
    struct rect run = visible(canvas, x, y, width);
    if (!run.width)
        return;
    struct cell *cells = claim(canvas->grid, run);
    cells[0] = run.width == width ? cell : cell_of(' ', cell.style);
    if (run.width == 2)
        cells[1] = cell_of(CELL_CONTINUED, cell.style);
}

void canvas_put(struct canvas canvas, int x, int y, enum style style, int32_t code)
{
    code = text_visible(code);
    int width = glyph_code_width(code);
    put_cell(&canvas, x, y, cell_of(width > 0 ? code : 0xfffd, style), CLAMP(width, 1, 2));
}

void canvas_glyph(struct canvas canvas, int x, int y, enum style style, const struct glyph *glyph)
{
    if (glyph->count == 1 && glyph->codes[0] == ' ') {
        canvas_fill(canvas_part(canvas, (struct rect){x, y, glyph->width, 1}), style, ' ');
        return;
    }
    for (int i = 0; i < glyph->count;) {
        int width = glyph->count == 1 ? glyph->width : glyph_code_width(glyph->codes[i]);
        struct cell cell = cell_of(glyph->codes[i++], style);
        for (int marks = 0; i < glyph->count && !glyph_code_width(glyph->codes[i]); i++)
            if (marks < CELL_MARKS && glyph->codes[i] <= UINT16_MAX)
                cell.marks[marks++] = (uint16_t)glyph->codes[i];
        put_cell(&canvas, x, y, cell, width);
        x += width;
    }
}

void canvas_plain(struct canvas canvas, int x, int y, enum style style, const char *text, int count)
{
    struct rect run = visible(&canvas, x, y, count);
    if (!run.width)
        return;
    struct cell *cells = claim(canvas.grid, run);
    text += run.x - (canvas.left + x);
    for (int i = 0; i < run.width; i++)
        cells[i] = cell_of(text[i], style);
}

int32_t canvas_get(struct canvas canvas, int x, int y)
{
    struct rect run = visible(&canvas, x, y, 1);
    if (!run.width)
        return 0;
    int32_t code = cell_at(canvas.grid, run.x, run.y)->code;
    return code ? code : ' ';
}

void canvas_fill(struct canvas canvas, enum style style, int32_t code)
{
    struct rect clip = canvas.clip;
    struct cell cell = cell_of(text_visible(code), style);
    for (int y = clip.y; y < clip.y + clip.height; y++) {
        struct cell *cells = claim(canvas.grid, (struct rect){clip.x, y, clip.width, 1});
        for (int i = 0; i < clip.width; i++)
            cells[i] = cell;
    }
}

void canvas_clear(struct canvas canvas)
{
    canvas_fill(canvas, STYLE_TEXT, ' ');
    struct grid *grid = canvas.grid;
    if (rect_overlap(canvas.clip, (struct rect){grid->cursor_x, grid->cursor_y, 1, 1}).width)
        grid->has_cursor = false;
}

void canvas_restyle(struct canvas canvas, enum style style)
{
    struct rect clip = canvas.clip;
    for (int y = clip.y; y < clip.y + clip.height; y++)
        for (int x = clip.x; x < clip.x + clip.width; x++)
            cell_at(canvas.grid, x, y)->style = (uint16_t)style;
}

void canvas_cursor(struct canvas canvas, int x, int y)
{
    struct rect run = visible(&canvas, x, y, 1);
    if (run.width) {
        canvas.grid->has_cursor = true;
        canvas.grid->cursor_x = run.x;
        canvas.grid->cursor_y = run.y;
    }
}
