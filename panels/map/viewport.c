#include "panels/map/viewport.h"

#include <limits.h>

#include "panels/map/outline.h"

enum { NARROW = 64, PEEK_COLUMNS = 5, PEEK_ROWS = 1 };

void viewport_free(struct viewport *viewport)
{
    layout_free(&viewport->layout);
    free(viewport->anchor);
}

bool viewport_narrow(const struct viewport *viewport)
{
    return viewport->width < NARROW;
}

bool viewport_is_outline(const struct viewport *viewport)
{
    return viewport_narrow(viewport) != viewport->flipped;
}

static void lay_out(struct viewport *viewport, const struct model *model)
{
    layout_free(&viewport->layout);
    viewport->layout =
        layout_map(&model->graph, drawing_shape(viewport->zoom, viewport->width), viewport->width);
    viewport->shape = model->shape;
    viewport->laid_zoom = viewport->zoom;
    viewport->laid_width = viewport->width;
}

/* A map opens with full cards if they all fit. */
static void open_map(struct viewport *viewport, const struct model *model)
{
    viewport->map = model->map;
    viewport->origin = (struct point){0};
    viewport->zoom = ZOOM_FULL;
    lay_out(viewport, model);
    if (viewport->layout.width > viewport->width || viewport->layout.height > viewport->height ||
        viewport->width < 3 * drawing_shape(ZOOM_FULL, 0).width) {
        viewport->zoom = ZOOM_COMPACT;
        lay_out(viewport, model);
    }
}

static void refresh(struct viewport *viewport, const struct model *model)
{
    if (viewport->map != model->map) {
        open_map(viewport, model);
    } else if (viewport->shape != model->shape || viewport->laid_zoom != viewport->zoom ||
               viewport->laid_width != viewport->width) {
        lay_out(viewport, model);
        /* If cards did move, the one that the eye was on stays where it was. */
        ssize_t at = index_find(&model->graph.by_id, viewport->anchor);
        if (at >= 0)
            viewport->origin = (struct point){viewport->layout.cards[at].x - viewport->selected.x,
                                              viewport->layout.cards[at].y - viewport->selected.y};
    }
}

/* Along one axis: the origin, moved as little as shows the card and a peek at what is beyond. */
static int follow(int origin, int card, int size, int view, int room, int world, int peek)
{
    peek = CLAMP((room - size) / 2, 0, peek);
    int start = CLAMP(origin + view, card + MIN(size, room) + peek - room, card - peek);
    start = CLAMP(start, 0, world - room);
    return start - view;
}

void viewport_draw(struct viewport *viewport, struct canvas canvas, struct rect uncovered,
                   bool focused)
{
    const struct model *model = model_get();
    viewport->width = canvas.width;
    viewport->height = canvas.height;
    if (model->selected < 0)
        return;
    struct rect all = {0, 0, canvas.width, canvas.height}, view = rect_overlap(uncovered, all);
    if (viewport_is_outline(viewport)) {
        outline_draw(&viewport->outline, canvas, focused);
        viewport->selected = (struct rect){
            0, (int)(viewport->outline.cursor - viewport->outline.top), canvas.width, 1};
        xreplace(&viewport->anchor, NULL);
        return;
    }
    refresh(viewport, model);
    struct rect card = viewport->layout.cards[model->selected];
    if (view.width < card.width || view.height < drawing_shape(viewport->zoom, 0).height)
        view = all;
    viewport->origin.x = follow(viewport->origin.x, card.x, card.width, view.x, view.width,
                                viewport->layout.width, PEEK_COLUMNS);
    viewport->origin.y = follow(viewport->origin.y, card.y, card.height, view.y, view.height,
                                viewport->layout.height, PEEK_ROWS);
    viewport->view = view;
    viewport->selected = (struct rect){card.x - viewport->origin.x, card.y - viewport->origin.y,
                                       card.width, card.height};
    xreplace(&viewport->anchor, model->graph.rules.at[model->selected].id);
    drawing_draw(canvas, model, &viewport->layout, viewport->zoom, viewport->origin);
}

void viewport_put_beyond(const struct viewport *viewport, struct styled *out)
{
    if (viewport_is_outline(viewport))
        return;
    struct point origin = viewport->origin;
    bool left = origin.x > 0, right = origin.x + viewport->width < viewport->layout.width;
    bool up = origin.y > 0, down = origin.y + viewport->height < viewport->layout.height;
    if (left || right || up || down)
        styled_format(out, STYLE_ACCENT, "  more %s%s%s%s", left ? "←" : "", up ? "↑" : "",
                      down ? "↓" : "", right ? "→" : "");
}

void viewport_move(struct viewport *viewport, int dx, int dy)
{
    const struct model *model = model_get();
    if (model->selected < 0)
        return;
    if (viewport_is_outline(viewport)) {
        model_select((size_t)(model->selected + dx + dy));
        return;
    }
    refresh(viewport, model);
    model_select(layout_neighbour(&viewport->layout, (size_t)model->selected, dx, dy));
}

/* How far a rule is from the selected one, or LONG_MAX if its title is out of view. */
static long distance(const struct viewport *viewport, const struct model *model, size_t at)
{
    if (viewport_is_outline(viewport)) {
        size_t top = viewport->outline.top;
        bool shown = at >= top && at < top + (size_t)viewport->height;
        return shown ? labs((long)at - (long)model->selected) : LONG_MAX;
    }
    struct rect card = viewport->layout.cards[at], from = viewport->layout.cards[model->selected];
    struct rect title = {card.x - viewport->origin.x + 3, card.y - viewport->origin.y, 1, 1};
    return rect_overlap(title, viewport->view).width
               ? abs(card.x - from.x) + 4L * abs(card.y - from.y)
               : LONG_MAX;
}

void viewport_label(struct viewport *viewport, const char *keys)
{
    const struct model *model = model_get();
    size_t count = model->graph.rules.count;
    for (size_t i = 0; i < count; i++)
        model->facts[i].label = '\0';
    if (!keys || model->selected < 0)
        return;
    if (!viewport_is_outline(viewport))
        refresh(viewport, model);
    for (; *keys; keys++) {
        size_t best = count;
        long least = LONG_MAX;
        for (size_t i = 0; i < count; i++) {
            bool free_for_it = !model->facts[i].label && (ssize_t)i != model->selected;
            long away = free_for_it ? distance(viewport, model, i) : LONG_MAX;
            best = away < least ? i : best;
            least = MIN(least, away);
        }
        if (best < count)
            model->facts[best].label = *keys;
    }
}
