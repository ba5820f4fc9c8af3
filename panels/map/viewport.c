#include "panels/map/viewport.h"

#include "panels/map/outline.h"
#include "tui/shell/layout.h"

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

/* The selected card, the one that the eye was on, and a stage's worth beyond them. */
static struct sight sight_of(const struct viewport *viewport, const struct map_model *model)
{
    ssize_t anchor = index_find(&model->graph.by_id, viewport->anchor);
    return (struct sight){
        {(size_t)model->selected, (size_t)(anchor < 0 ? model->selected : anchor)},
        {viewport->width, viewport->height}};
}

static void lay_out(struct viewport *viewport, const struct map_model *model)
{
    struct sight sight = sight_of(viewport, model);
    layout_free(&viewport->layout);
    viewport->layout = layout_around(&model->graph, drawing_shape(viewport->zoom, viewport->flow),
                                     viewport->flow, &sight);
    viewport->shape = model->shape;
    viewport->laid_zoom = viewport->zoom;
    viewport->laid_flow = viewport->flow;
}

static void complete(struct viewport *viewport, const struct map_model *model)
{
    if (!viewport->layout.partial)
        return;
    layout_free(&viewport->layout);
    viewport->layout =
        layout_map(&model->graph, drawing_shape(viewport->zoom, viewport->flow), viewport->flow);
}

static bool suits_full_cards(int flow)
{
    return flow >= 3 * drawing_shape(ZOOM_FULL, 0).width;
}

/* Cards flow beside the tall panels if that is roomy, and beside all if no card would fit there. */
static int flow_width(struct rect stage, int between)
{
    int beside_tall = layout_between_floats(stage, true).width;
    int flow = beside_tall >= NARROW ? beside_tall : stage.width;
    int widest = drawing_shape(suits_full_cards(flow) ? ZOOM_FULL : ZOOM_COMPACT, flow).width;
    return between < widest && between >= drawing_shape(ZOOM_COMPACT, 0).width ? between : flow;
}

/* Full cards if they all fit. */
static void zoom_to_fit(struct viewport *viewport, const struct map_model *model)
{
    /* Laying out a large map only to learn this would take as long again. */
    struct card_shape full = drawing_shape(ZOOM_FULL, 0);
    bool may_fit =
        suits_full_cards(viewport->flow) &&
        (int)model->cards * full.width * full.height <= viewport->flow * viewport->height;
    viewport->zoom = may_fit ? ZOOM_FULL : ZOOM_COMPACT;
    lay_out(viewport, model);
    if (may_fit &&
        (viewport->layout.width > viewport->flow || viewport->layout.height > viewport->height)) {
        viewport->zoom = ZOOM_COMPACT;
        lay_out(viewport, model);
    }
}

static void refresh(struct viewport *viewport, const struct map_model *model)
{
    bool reflows = viewport->laid_flow != viewport->flow;
    if (viewport->map != model->map) {
        viewport->map = model->map;
        viewport->origin = (struct point){0};
        viewport->zoomed = false;
        zoom_to_fit(viewport, model);
    } else if (reflows || viewport->shape != model->shape ||
               viewport->laid_zoom != viewport->zoom) {
        (reflows && !viewport->zoomed ? zoom_to_fit : lay_out)(viewport, model);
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
    const struct map_model *model = model_get();
    viewport->width = canvas.width;
    viewport->height = canvas.height;
    if (model->selected < 0)
        return;
    struct rect all = {0, 0, canvas.width, canvas.height}, view = rect_overlap(uncovered, all);
    struct rect between = layout_between_floats(all, false);
    /* Staying below a short panel would push the whole map down. */
    if (view.y > 0 || !view.width)
        view = between;
    viewport->flow = flow_width(all, between.width);
    if (viewport_is_outline(viewport)) {
        outline_draw(&viewport->outline, canvas, focused);
        viewport->selected = (struct rect){
            0, (int)(viewport->outline.cursor - viewport->outline.top), canvas.width, 1};
        xreplace(&viewport->anchor, NULL);
        return;
    }
    refresh(viewport, model);
    struct sight sight = sight_of(viewport, model);
    if (!layout_covers(&viewport->layout, &sight))
        complete(viewport, model);
    struct rect card = viewport->layout.cards[model->selected];
    /* A line of prose is read from its start. */
    int seen = model->facts[model->selected].prose ? MIN(card.width, view.width) : card.width;
    if (view.width < drawing_shape(ZOOM_OVERVIEW, 0).width ||
        view.height < drawing_shape(viewport->zoom, 0).height)
        view = all;
    viewport->origin.x = follow(viewport->origin.x, card.x, seen, view.x, view.width,
                                viewport->layout.width, PEEK_COLUMNS);
    viewport->origin.y = follow(viewport->origin.y, card.y, card.height, view.y, view.height,
                                viewport->layout.height, PEEK_ROWS);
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
    const struct map_model *model = model_get();
    if (model->selected < 0)
        return;
    if (viewport_is_outline(viewport)) {
        model_select((size_t)(model->selected + dx + dy));
        return;
    }
    refresh(viewport, model);
    complete(viewport, model);
    model_select(layout_neighbour(&viewport->layout, (size_t)model->selected, dx, dy));
}
