/* The exact text of the map, with each rule's cost. Its cursor is the selection. */
#include "panels/common/marks.h"
#include "panels/common/stage.h"
#include "panels/map/floats.h"
#include "panels/map/model.h"
#include "tui/text/wrap.h"
#include "tui/widgets/list.h"

enum { GUTTER = 6, HANG = 3 };

struct compiled_view {
    struct list list; /* over the spans */
    size_t skipped;   /* rows of a span too tall to show at once */
    size_t shown_for; /* the cursor that `skipped` belongs to */
    int hidden;       /* rows of it still below the edge */
};

static ssize_t rule_of(const struct map_model *model, size_t span)
{
    return index_find(&model->graph.by_id, span_rule(&model->compiled.spans.at[span]));
}

/* The span that follows the title, and the files that the map applies to. */
static size_t first_rule(const struct map_model *model)
{
    return rule_of(model, 1) < 0 && model->compiled.spans.count > 2 ? 2 : 1;
}

/* Draws a span from row `y`, which may be off the canvas, and gives its height. */
static int draw_span(struct canvas canvas, int y, const struct map_model *model, size_t index)
{
    const struct span *span = &model->compiled.spans.at[index];
    const char *text = model->compiled.text.data;
    ssize_t rule = rule_of(model, index);
    enum style style = rule < 0                              ? STYLE_HEADING
                       : model_by_agent(&model->facts[rule]) ? STYLE_AGENT
                       : rule == model->selected             ? STYLE_STRONG
                                                             : STYLE_TEXT;
    int rows = 0;
    for (size_t at = span->start; at < span->end; rows++) {
        int hang = at > span->start && text[at - 1] != '\n' ? HANG : 0;
        struct wrap_row row = wrap_row(text + at, span->end - at, canvas.width - GUTTER - hang);
        struct pen pen = pen_at(canvas, 0, y + rows);
        if (!rows)
            pen_format(&pen, STYLE_MUTED, "%4s",
                       marks_count(text_tokens(text + at, span->end - at)));
        if (rule >= 0 && rule == model->selected)
            canvas_put(canvas, GUTTER - 2, y + rows, STYLE_FOCUS, U'▐');
        pen_to(&pen, GUTTER + hang);
        pen_add(&pen, style, text + at, row.length);
        at += row.next;
    }
    return rows;
}

static int span_height(struct canvas canvas, const struct map_model *model, size_t index)
{
    return draw_span(canvas_take_top(&canvas, 0), 0, model, index);
}

/* The first span from which all the rest fit. Scrolling any further would only waste rows. */
static size_t last_page(struct canvas canvas, const struct map_model *model)
{
    size_t first = model->compiled.spans.count;
    for (int used = 0; first && (used += span_height(canvas, model, first - 1)) <= canvas.height;)
        first--;
    return first;
}

static void follow_selection(struct compiled_view *view, const struct map_model *model)
{
    if (model->selected >= 0 && model->facts[model->selected].span)
        view->list.cursor = model->facts[model->selected].span;
    view->list.cursor = MIN(view->list.cursor, model->compiled.spans.count - 1);
    if (view->shown_for != view->list.cursor)
        view->skipped = 0;
    view->shown_for = view->list.cursor;
}

static void compiled_draw(struct panel *panel, struct canvas canvas)
{
    struct compiled_view *view = panel->state;
    const struct map_model *model = model_compiled();
    size_t count = model->compiled.spans.count;
    styled_format(&panel->frame.status, STYLE_MUTED, "about %s tokens", marks_count(model->tokens));
    if (!count) {
        pen_paragraph(canvas, STYLE_MUTED, "No rule is on, so the model is told nothing.");
        return;
    }
    follow_selection(view, model);
    size_t first = view->list.cursor,
           wanted = first == first_rule(model) ? 0 : MIN(view->list.top, first);
    int used = span_height(canvas, model, first);
    view->hidden = used - (int)view->skipped - canvas.height;
    while (first > wanted && (used += span_height(canvas, model, first - 1)) <= canvas.height)
        first--;
    if (!view->skipped)
        first = MIN(first, last_page(canvas, model));
    size_t end = view->list.top = first;
    for (int y = -(int)view->skipped; end < count && y < canvas.height; end++)
        y += draw_span(canvas, y, model, end);
    view->list.height = (int)(end - first);
    panel->frame.scroll = (struct scroll){first, end - first, count};
}

static bool compiled_key(struct panel *panel, int key)
{
    struct compiled_view *view = panel->state;
    const struct map_model *model = model_compiled();
    if (!model->compiled.spans.count)
        return stage_take_key(panel, key);
    follow_selection(view, model);
    if (key_among(key, "j down") && view->hidden > 0) {
        view->skipped++;
        view->hidden--;
    } else if (key_among(key, "k up") && view->skipped) {
        view->skipped--;
    } else if (list_key(&view->list, model->compiled.spans.count, key)) {
        model_select((size_t)rule_of(model, MAX(view->list.cursor, first_rule(model))));
    } else {
        return stage_take_key(panel, key);
    }
    return true;
}

const struct panel_ops compiled_panel = {
    .name = "compiled",
    .title = "Compiled",
    .placement = PLACE_RIGHT,
    .width = 46,
    .state_size = sizeof(struct compiled_view),
    .commands = floats_list_commands,
    .draw = compiled_draw,
    .key = compiled_key,
};
