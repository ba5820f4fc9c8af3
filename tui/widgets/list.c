#include "tui/widgets/list.h"

#include "tui/input/key.h"

bool list_key(struct list *list, size_t count, int key)
{
    size_t last = count ? count - 1 : 0, page = (size_t)MAX(list->height - 1, 1);
    size_t cursor = MIN(list->cursor, last);
    if (key == 'j' || key == KEY_DOWN)
        cursor++;
    else if (key == 'k' || key == KEY_UP)
        cursor -= MIN(cursor, 1);
    else if (key == KEY_PAGE_DOWN)
        cursor += page;
    else if (key == KEY_PAGE_UP)
        cursor -= MIN(cursor, page);
    else if (key == 'g' || key == KEY_HOME)
        cursor = 0;
    else if (key == 'G' || key == KEY_END)
        cursor = last;
    else
        return false;
    list->cursor = MIN(cursor, last);
    return true;
}

struct scroll list_scroll(struct list *list, size_t count, int height)
{
    size_t shown = MIN(count, (size_t)MAX(height, 0));
    list->height = height;
    list->cursor = MIN(list->cursor, count ? count - 1 : 0);
    list->top = MIN(list->top, MIN(list->cursor, count - shown));
    if (shown && list->cursor >= list->top + shown)
        list->top = list->cursor + 1 - shown;
    return (struct scroll){list->top, shown, count};
}

struct scroll list_draw(struct list *list, size_t count, struct canvas canvas, bool focused,
                        list_row_fn *draw_row, void *context)
{
    struct scroll scroll = list_scroll(list, count, canvas.height);
    for (size_t i = 0; i < scroll.shown; i++) {
        struct canvas row = canvas_row(canvas, (int)i), text = row;
        canvas_take_left(&text, 2);
        struct pen pen = pen_at(text, 0, 0);
        draw_row(context, scroll.first + i, &pen);
        if (scroll.first + i != list->cursor)
            continue;
        canvas_put(row, 0, 0, STYLE_ACCENT, U'▸');
        if (focused)
            canvas_restyle(row, STYLE_SELECTED);
    }
    return scroll;
}
