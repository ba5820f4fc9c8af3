/*
 * The editor on screen. Rows are wrapped only as far down as something has looked, and a change
 * forgets those after it, so typing wraps one screenful however long the text or its lines are.
 */
#include "tui/text/wrap.h"
#include "tui/widgets/editor_internal.h"

/* For keys that arrive before the first frame. */
enum { USUAL_WIDTH = 80 };
/* No cluster is longer. */
enum { MOST_COLUMN_BYTES = 132 };

/* The last column is kept for the cursor. */
static struct wrap_row row_from(const struct editor *editor, size_t start)
{
    int width = editor->width ? editor->width : USUAL_WIDTH;
    const struct editor_fold *fold = fold_from(editor, start);
    if (!fold)
        return wrap_row(editor_text(editor) + start, editor->text.length - start, width - 1);

    AUTO_BUF struct buf shown = {0};
    folds_show(editor, (struct editor_range){start, editor->text.length},
               (size_t)(width + 2) * MOST_COLUMN_BYTES, true, &shown);
    struct wrap_row row = wrap_row(shown.data, shown.length, width - 1);
    size_t next = folds_place(editor, start, row.next);
    if (next == start) /* a chip that is wider than the row */
        return (struct wrap_row){fold->end - start, fold->end - start};
    return (struct wrap_row){folds_place(editor, start, row.length) - start, next - start};
}

/* False when the last row is known already. A text that ends in a break has an empty one. */
static bool add_row(struct editor *editor)
{
    if (!editor->rows.count) {
        VEC_PUSH(editor->rows, 0);
        return true;
    }
    size_t start = VEC_LAST(editor->rows);
    struct wrap_row row = row_from(editor, start);
    if (start + row.length == editor->text.length)
        return false;
    VEC_PUSH(editor->rows, start + row.next);
    return true;
}

/* `wanted`, or all the rows if there are fewer. */
static size_t count_rows(struct editor *editor, size_t wanted)
{
    while (editor->rows.count < wanted && add_row(editor))
        continue;
    return MIN(editor->rows.count, wanted);
}

static size_t row_of(struct editor *editor, size_t at)
{
    while ((!editor->rows.count || VEC_LAST(editor->rows) <= at) && add_row(editor))
        continue;
    size_t row = 0;
    for (size_t after = editor->rows.count; row + 1 < after;) {
        size_t middle = (row + after) / 2;
        if (editor->rows.at[middle] <= at)
            row = middle;
        else
            after = middle;
    }
    return row;
}

void editor_forget_rows(struct editor *editor, size_t at)
{
    while (editor->rows.count && VEC_LAST(editor->rows) > at)
        editor->rows.count--;
    /* Where a row breaks depends on the word that overflows it, up to two rows further on. */
    editor->rows.count -= MIN(editor->rows.count, 3);
}

static void set_width(struct editor *editor, int width)
{
    width = MAX(width, 1);
    if (width != editor->width)
        editor->rows.count = 0;
    editor->width = width;
}

int editor_column(const struct editor *editor, size_t start, size_t at)
{
    AUTO_BUF struct buf shown = {0};
    folds_show(editor, (struct editor_range){start, at}, SIZE_MAX, true, &shown);
    return glyph_span(buf_text(&shown), shown.length);
}

size_t editor_at_column(const struct editor *editor, size_t start, size_t end, int column)
{
    AUTO_BUF struct buf shown = {0};
    folds_show(editor, (struct editor_range){start, end}, SIZE_MAX, true, &shown);
    return folds_place(editor, start, glyph_fit(buf_text(&shown), shown.length, column));
}

bool editor_move_rows(struct editor *editor, int rows)
{
    if (editor->mode == EDITOR_LINE && editor->height <= 1)
        return false;
    size_t from = row_of(editor, editor->cursor), distance = (size_t)abs(rows);
    size_t to = rows < 0 ? from - MIN(from, distance) : count_rows(editor, from + distance + 1) - 1;
    if (to == from)
        return false;
    if (editor->last_action != ACTION_VERTICAL)
        editor->goal_column = editor_column(editor, editor->rows.at[from], editor->cursor);
    if (distance > 1)
        editor->top = editor->top + to - MIN(from, editor->top + to);

    size_t start = editor->rows.at[to];
    size_t length = row_from(editor, start).length;
    editor->cursor = editor_at_column(editor, start, start + length, editor->goal_column);
    if (row_of(editor, editor->cursor) != to) /* the end of a row that broke inside a word */
        editor->cursor = editor_before(editor, editor->cursor);
    return true;
}

int editor_height(struct editor *editor, int width, int most)
{
    if (editor->search)
        return history_search_height(editor, width, most);
    set_width(editor, width);
    return (int)count_rows(editor, (size_t)MAX(most, 1));
}

static void restyle(const struct editor *editor, struct canvas row, struct editor_range whole,
                    struct editor_range part, enum style style)
{
    if (part.start >= whole.end || part.end <= whole.start)
        return;
    int from = editor_column(editor, whole.start, MAX(part.start, whole.start));
    int to = editor_column(editor, whole.start, MIN(part.end, whole.end));
    canvas_restyle(canvas_part(row, (struct rect){from, 0, to - from, 1}), style);
}

static void draw_row(const struct editor *editor, struct canvas row, size_t start, size_t end)
{
    struct editor_range whole = {start, end};
    AUTO_BUF struct buf shown = {0};
    folds_show(editor, whole, (size_t)(row.width + 2) * MOST_COLUMN_BYTES, false, &shown);
    struct pen pen = pen_at(row, 0, 0);
    pen_add(&pen, STYLE_TEXT, buf_text(&shown), shown.length);
    VEC_EACH (range, editor->highlights)
        restyle(editor, row, whole, *range, editor->marks_matches ? STYLE_MATCH : STYLE_AGENT);
    VEC_EACH (fold, editor->folds.list)
        restyle(editor, row, whole, (struct editor_range){fold->start, fold->end}, STYLE_ACCENT);
}

/* The first byte from which the text up to `end` fits in `columns`. */
static size_t reach_back(const struct editor *editor, size_t end, int columns)
{
    while (end) {
        size_t start = editor_before(editor, end);
        if ((columns -= editor_column(editor, start, end)) < 0)
            break;
        end = start;
    }
    return end;
}

static void draw_sideways(struct editor *editor, struct canvas canvas, bool focused)
{
    size_t left = 0;
    if (focused) {
        size_t latest = reach_back(editor, editor->text.length, canvas.width - 1);
        size_t earliest =
            reach_back(editor, editor_after(editor, editor->cursor), canvas.width - 1);
        left = MIN(editor->left, MIN(latest, editor_before(editor, editor->cursor)));
        left = editor->left = MAX(left, MIN(earliest, editor->cursor));
        canvas_cursor(canvas, editor_column(editor, left, editor->cursor), 0);
    }
    draw_row(editor, canvas, left, editor->text.length);
    if (left)
        canvas_put(canvas, 0, 0, STYLE_MUTED, U'…');
}

static struct scroll draw_wrapped(struct editor *editor, struct canvas canvas, bool focused)
{
    size_t height = (size_t)canvas.height, cursor_row = row_of(editor, editor->cursor);
    size_t top = CLAMP(editor->top, cursor_row + 1 - MIN(height, cursor_row + 1), cursor_row);
    size_t end = count_rows(editor, top + height);
    top = editor->top = end - MIN(height, end);

    for (size_t row = top; row < end; row++) {
        size_t start = editor->rows.at[row];
        draw_row(editor, canvas_row(canvas, (int)(row - top)), start,
                 start + row_from(editor, start).length);
    }
    if (focused) {
        int column = editor_column(editor, editor->rows.at[cursor_row], editor->cursor);
        canvas_cursor(canvas, MIN(column, canvas.width - 1), (int)(cursor_row - top));
    }
    size_t first = editor->rows.at[top];
    size_t stop = count_rows(editor, end + 1) > end ? editor->rows.at[end] : editor->text.length;
    return (struct scroll){first, stop - first, editor->text.length};
}

struct scroll editor_draw(struct editor *editor, struct canvas canvas, bool focused)
{
    if (!canvas.width || !canvas.height)
        return (struct scroll){0};
    if (editor->search) {
        history_search_draw(editor, canvas, focused);
        return (struct scroll){0};
    }
    set_width(editor, canvas.width);
    editor->height = canvas.height;
    if (!editor->text.length && editor->placeholder)
        pen_paragraph(canvas, STYLE_MUTED, editor->placeholder);
    if (editor->mode != EDITOR_LINE || canvas.height > 1)
        return draw_wrapped(editor, canvas, focused);
    draw_sideways(editor, canvas, focused);
    return (struct scroll){0};
}

void editor_draw_filter(struct editor *editor, struct canvas row, bool focused)
{
    pen_line(canvas_take_left(&row, 2), 0, STYLE_KEY, "/");
    editor_draw(editor, row, focused);
}
