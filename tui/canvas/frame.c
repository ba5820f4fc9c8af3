#include "tui/canvas/frame.h"

struct border {
    int32_t across, down, corners[4], tees[2];
};

static const struct border rounded = {U'─', U'│', {U'╭', U'╮', U'╰', U'╯'}, {U'├', U'┤'}};
static const struct border heavy = {U'━', U'┃', {U'┏', U'┓', U'┗', U'┛'}, {U'┠', U'┨'}};

/* A right-hand label that would be cut shorter than this is left out. */
enum { SHORTEST_LABEL = 8 };

struct canvas frame_inside(struct canvas canvas)
{
    return canvas_inset(canvas, FRAME_COLUMNS / 2, FRAME_ROWS / 2);
}

void frame_divide(struct frame *frame, int y)
{
    VEC_PUSH(frame->dividers, y);
}

static void draw_line(struct canvas row, enum style style, int32_t across, const int32_t ends[2])
{
    canvas_fill(row, style, across);
    canvas_put(row, 0, 0, style, ends[0]);
    canvas_put(row, row.width - 1, 0, style, ends[1]);
}

static void draw_label(struct canvas place, const struct styled *label)
{
    canvas_clear(place);
    struct pen pen = pen_at(canvas_inset(place, 1, 0), 0, 0);
    pen_styled(&pen, label);
}

static void draw_labels(struct canvas row, const struct styled *left, const struct styled *right)
{
    struct canvas room = canvas_inset(row, 1, 0);
    if (left->text.length && room.width > 2) {
        draw_label(canvas_take_left(&room, styled_width(left) + 2), left);
        canvas_take_left(&room, 1);
    }
    int wanted = styled_width(right) + 2;
    if (right->text.length && room.width >= MIN(wanted, SHORTEST_LABEL))
        draw_label(canvas_take_right(&room, wanted), right);
}

static void describe_scroll(struct styled *out, struct scroll scroll)
{
    size_t end = scroll.first + scroll.shown;
    bool above = scroll.first > 0, below = end < scroll.total;
    if (!scroll.shown || (!above && !below))
        return;
    styled_format(out, STYLE_ACCENT, "%s%s", above ? "↑" : "", below ? "↓" : "");
    if (below)
        styled_format(out, STYLE_MUTED, " %zu%%", MAX(end * 100 / scroll.total, 1));
}

void frame_draw(const struct frame *frame, struct canvas canvas)
{
    const struct border *border = frame->focused ? &heavy : &rounded;
    enum style usual = frame->focused ? STYLE_FOCUS : STYLE_FRAME;
    enum style style = frame->style ? frame->style : usual;

    struct canvas sides = canvas;
    struct canvas top = canvas_take_top(&sides, 1), bottom = canvas_take_bottom(&sides, 1);
    draw_line(top, style, border->across, border->corners);
    draw_line(bottom, style, border->across, border->corners + 2);
    struct canvas middle = sides;
    canvas_fill(canvas_take_left(&middle, 1), style, border->down);
    canvas_fill(canvas_take_right(&middle, 1), style, border->down);
    VEC_EACH (y, frame->dividers)
        draw_line(canvas_row(sides, *y), style, rounded.across, border->tees);

    AUTO_STYLED struct styled position = {0};
    describe_scroll(&position, frame->scroll);
    draw_labels(top, &frame->title, &frame->status);
    draw_labels(bottom, &frame->note, &position);
}

void frame_free(struct frame *frame)
{
    styled_free(&frame->title);
    styled_free(&frame->status);
    styled_free(&frame->note);
    VEC_FREE(frame->dividers);
    *frame = (struct frame){0};
}
