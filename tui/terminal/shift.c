#include "tui/terminal/shift.h"

/* About what a scroll costs, in cells that could be written instead. */
enum { SCROLL_COST = 24, FEWEST_ROWS = 2 };

static struct cell *row_of(const struct grid *grid, int y)
{
    return grid->cells + (ptrdiff_t)y * grid->width;
}

static bool same_row(const struct grid *old, int from, const struct grid *new, int y)
{
    return !memcmp(row_of(old, from), row_of(new, y), (size_t) new->width * sizeof(struct cell));
}

/* The cells to write for row `y`, over the old row `from`, or over a blank one if that is -1. */
static int cost(const struct grid *old, int from, const struct grid *new, int y)
{
    if (from >= 0 && same_row(old, from, new, y))
        return 0;
    int cells = 0;
    for (int x = 0; x < new->width; x++)
        cells += row_of(new, y)[x].code != (from < 0 ? 0 : row_of(old, from)[x].code);
    return cells;
}

/* The distance that most changed rows have moved, the shortest among equals. */
static int commonest_distance(const struct grid *old, const struct grid *new, const bool *changed)
{
    int best = 0, most = 0, height = new->height;
    for (int step = 2; step < 2 * height; step++) {
        int distance = step % 2 ? -step / 2 : step / 2, rows = 0;
        for (int y = MAX(0, -distance); y < MIN(height, height - distance); y++)
            rows += changed[y] && changed[y + distance] && same_row(old, y + distance, new, y);
        if (rows > most) {
            most = rows;
            best = distance;
        }
    }
    return best;
}

struct shift shift_find(const struct grid *old, const struct grid *new)
{
    int height = new->height, changes = 0;
    AUTO_FREE bool *changed = xmalloc((size_t)height * sizeof *changed);
    for (int y = 0; y < height; y++)
        changes += changed[y] = !same_row(old, y, new, y);
    int count = changes > FEWEST_ROWS ? commonest_distance(old, new, changed) : 0;
    if (!count)
        return (struct shift){0};

    /* Running totals of what a row saves by being moved into, and by coming in blank. */
    AUTO_FREE int *moved = xcalloc((size_t)height + 1, sizeof *moved);
    AUTO_FREE int *blanked = xcalloc((size_t)height + 1, sizeof *blanked);
    for (int y = 0; y < height; y++) {
        int now = cost(old, y, new, y), from = y + count;
        moved[y + 1] = moved[y] + (from >= 0 && from < height ? now - cost(old, from, new, y) : 0);
        blanked[y + 1] = blanked[y] + now - cost(old, -1, new, y);
    }
    struct shift best = {0};
    for (int top = 0, most = SCROLL_COST; top < height; top++) {
        for (int end = top + abs(count) + 1; end <= height; end++) {
            int edge = count > 0 ? end - count : top - count;
            const int *first = count > 0 ? moved : blanked, *second = count > 0 ? blanked : moved;
            int saved = first[edge] - first[top] + second[end] - second[edge];
            if (saved > most) {
                most = saved;
                best = (struct shift){top, end - 1, count};
            }
        }
    }
    return best;
}

void shift_apply(struct grid *grid, struct shift shift, struct cell blank)
{
    int rows = abs(shift.count), kept = shift.bottom + 1 - shift.top - rows;
    bool up = shift.count > 0;
    memmove(row_of(grid, shift.top + (up ? 0 : rows)), row_of(grid, shift.top + (up ? rows : 0)),
            (size_t)kept * (size_t)grid->width * sizeof blank);
    struct cell *fresh = row_of(grid, shift.top + (up ? kept : 0));
    for (int i = 0; i < rows * grid->width; i++)
        fresh[i] = blank;
}
