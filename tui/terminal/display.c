#include "tui/terminal/display.h"

#include "core/base/text.h"
#include "tui/terminal/brush.h"
#include "tui/terminal/description.h"
#include "tui/terminal/looks.h"
#include "tui/terminal/shift.h"

enum {
    LARGEST_SIDE = 2000,
    /* More than this may arrive in pieces and tear, which is worth 16 bytes to prevent. */
    WHOLE_FRAME_BYTES = 1024,
    /* Up to this many cells are cheaper to write than to step over, or to erase. */
    SHORT_RUN = 3,
};

static struct grid drawn, shown;
static struct brush brush;
static bool repairing, scrolls, writes_corner;

bool display_open(struct error *err)
{
    if (!description_load())
        return fail(err, "no description of this terminal is installed; check TERM");
    const char *move = description_string("cup");
    if (!move || !text_starts(move, "\033["))
        return fail(err,
                    "a terminal of type \"%s\" cannot move its cursor as a VT100 does; check TERM",
                    getenv("TERM"));
    looks_glyphs();
    scrolls = description_string("csr");
    writes_corner = description_flag("xenl") || !description_flag("am");
    return true;
}

void display_close(void)
{
    grid_free(&drawn);
    grid_free(&shown);
    buf_free(&brush.out);
}

void display_reset(int width, int height)
{
    bool known = width && height;
    grid_reset(&shown, known ? MIN(width, LARGEST_SIDE) : MAX(description_number("cols"), 80),
               known ? MIN(height, LARGEST_SIDE) : MAX(description_number("lines"), 24));
    repairing = true;
}

struct canvas display_canvas(void)
{
    return grid_reset(&drawn, shown.width, shown.height);
}

/* What erasing leaves. Where that is not the theme's background, it equals no drawn cell. */
static struct cell erased(void)
{
    return (struct cell){.style = looks_erase_well() ? STYLE_TEXT : UINT16_MAX};
}

static bool same_cell(const struct cell *a, const struct cell *b)
{
    return memcmp(a, b, sizeof *a) == 0;
}

/* Goes to a cell of the row, through the ones before it if that is shorter. */
static void reach(const struct cell *row, int x, int y)
{
    bool near = brush.y == y && brush.x != BRUSH_LOST && brush.x < x && x - brush.x <= SHORT_RUN;
    for (int at = brush.x; near && at < x; at++)
        near = row[at].code >= 0 && row[at].code < 0x80 && brush_suits(&brush, &row[at]);
    while (near && brush.x != BRUSH_LOST && brush.x < x)
        brush_write(&brush, row, brush.x, drawn.width);
    brush_move(&brush, x, y);
}

static int count_ink(const struct cell *cells, int from, int to)
{
    int count = 0;
    for (struct cell blank = erased(); from < to; from++)
        count += !same_cell(&cells[from], &blank);
    return count;
}

/* Erases the rest of the row, when writing its border again is cheaper than writing blanks. */
static void erase_rest(const struct cell *row, struct cell *old, int x, int y)
{
    int end = drawn.width, blanks = 0;
    for (int at = x; at < end; at++)
        blanks += same_cell(&row[at], &(struct cell){0}) && !same_cell(&old[at], &row[at]);
    int kept = count_ink(row, x, end);
    if (!looks_erase_well() || blanks <= SHORT_RUN + (kept ? 16 + 3 * kept : 0))
        return;
    reach(row, x, y);
    if (!brush_suits(&brush, &row[x]))
        brush_dip(&brush, looks_of(STYLE_TEXT));
    buf_put(&brush.out, "\033[K");
    memset(old + x, 0, (size_t)(end - x) * sizeof *old);
}

static void write_row(int y)
{
    const struct cell *row = drawn.cells + (ptrdiff_t)y * drawn.width;
    struct cell *old = shown.cells + (ptrdiff_t)y * drawn.width;
    if (memcmp(row, old, (size_t)drawn.width * sizeof *row) == 0)
        return;
    int end = drawn.width - (!writes_corner && y == drawn.height - 1);
    for (int x = 0, written_to = -1; x < end;) {
        bool opens_gap = same_cell(&row[x], &(struct cell){0}) && x + 1 < end && !row[x + 1].code &&
                         (written_to != x || row[x - 1].code);
        if (opens_gap && !same_cell(&row[x], &old[x]))
            erase_rest(row, old, x, y);
        if (same_cell(&row[x], &old[x])) {
            x++;
            continue;
        }
        x -= row[x].code == CELL_CONTINUED;
        if (x != written_to)
            reach(row, x, y);
        written_to = x += brush_write(&brush, row, x, drawn.width);
    }
}

static void repair(void)
{
    buf_put(&brush.out, scrolls ? "\033[m\033[r" : "\033[m");
    brush.look = LOOK_PLAIN;
    looks_apply(&brush.out);
    brush_dip(&brush, looks_of(STYLE_TEXT));
    buf_put(&brush.out, "\033[H\033[J");
    brush.x = brush.y = 0;
    shift_apply(&shown, (struct shift){0, shown.height - 1, shown.height}, erased());
    /* Nobody knows what other programs have done with it. */
    shown.has_cursor = !drawn.has_cursor;
}

const struct buf *display_frame(void)
{
    buf_cut(&brush.out, 0);
    if (drawn.width != shown.width || drawn.height != shown.height)
        return &brush.out;
    struct shift shift = repairing || !scrolls ? (struct shift){0} : shift_find(&shown, &drawn);
    if (repairing)
        repair();
    if (shown.has_cursor && !drawn.has_cursor)
        description_put(&brush.out, "civis");
    if (shift.count) {
        brush_scroll(&brush, shift.top, shift.bottom, shift.count);
        shift_apply(&shown, shift, erased());
    }
    for (int y = 0; y < drawn.height; y++)
        write_row(y);
    /* The brush rests in plain text, so that an echoed key costs one byte. */
    brush_dip(&brush, looks_of(STYLE_TEXT));
    if (drawn.has_cursor)
        reach(drawn.cells + (ptrdiff_t)drawn.cursor_y * drawn.width, drawn.cursor_x,
              drawn.cursor_y);
    if (drawn.has_cursor && !shown.has_cursor)
        description_put(&brush.out, "cnorm");
    if (brush.out.length > WHOLE_FRAME_BYTES) {
        buf_splice(&brush.out, 0, 0, FRAME_ON, strlen(FRAME_ON));
        buf_put(&brush.out, FRAME_OFF);
    }

    struct grid spare = shown;
    shown = drawn;
    drawn = spare;
    repairing = false;
    return &brush.out;
}
