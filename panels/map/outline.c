#include "panels/map/outline.h"

#include "panels/common/stage.h"
#include "panels/map/drawing.h"
#include "panels/map/floats.h"
#include "panels/map/prose.h"

enum { KIND_COLUMN = 6, TEXT_COLUMN = 14, ROOMY = 48 };

static void put_links(struct styled *out, const struct map_model *model, size_t at)
{
    VEC_EACH (index, model->graph.rules.at[at].links) {
        const struct graph_link *link = &model->graph.links.at[*index];
        if (link->from != at || !model->facts[link->to].number || out->text.length > ROOMY / 2)
            continue;
        drawing_put_sample(out, STYLE_MUTED, link->kind);
        styled_format(out, STYLE_MUTED, "%zu ", model->facts[link->to].number);
    }
}

static void draw_row(void *context, size_t at, struct pen *pen)
{
    const struct map_model *model = context;
    const struct rule *rule = &model->graph.rules.at[at];
    const struct rule_facts *facts = &model->facts[at];
    if (facts->prose) {
        pen->end--;
        prose_put(pen, model, at, false);
        return;
    }
    AUTO_FREE char *text = prose_words(rule->json);
    AUTO_STYLED struct styled tail = {0};
    put_links(&tail, model, at);
    if (pen->canvas.width >= ROOMY || model_enforced(facts) || !facts->number)
        model_put_standing(&tail, model, at);
    pen->end--;
    struct pen right = pen_at(pen->canvas, pen->end - styled_width(&tail), pen->y);
    pen_styled(&right, &tail);
    pen->end -= styled_width(&tail) + 1;

    if (facts->label)
        pen_format(pen, STYLE_SELECTED | STYLE_BOLD, " %c ", facts->label);
    else if (facts->number)
        pen_format(pen, STYLE_MUTED, "%3zu", facts->number);
    pen_to(pen, KIND_COLUMN);
    pen_put(pen, facts->number ? model_kind_style(rule->kind) : STYLE_MUTED,
            rule_kind_labels[rule->kind]);
    pen_to(pen, TEXT_COLUMN);
    AUTO_STYLED struct styled signs = {0};
    model_put_signs(&signs, facts);
    pen_styled(pen, &signs);
    pen_put(pen, STYLE_TEXT, signs.text.length ? " " : "");
    pen_put(pen,
            model_by_agent(facts) ? STYLE_AGENT
            : facts->number       ? STYLE_TEXT
                                  : STYLE_MUTED,
            text);
}

struct scroll outline_draw(struct list *list, struct canvas canvas, bool focused)
{
    struct map_model *model = model_get();
    list->cursor = (size_t)MAX(model->selected, 0);
    return list_draw(list, model->graph.rules.count, canvas, focused, draw_row, model);
}

bool outline_key(struct list *list, int key)
{
    const struct map_model *model = model_get();
    list->cursor = (size_t)MAX(model->selected, 0);
    if (!list_key(list, model->graph.rules.count, key))
        return false;
    model_select(list->cursor);
    return true;
}

static void panel_draw(struct panel *panel, struct canvas canvas)
{
    panel->frame.scroll = outline_draw(panel->state, canvas, panel->focused);
}

static bool panel_key(struct panel *panel, int key)
{
    return outline_key(panel->state, key) || stage_take_key(panel, key);
}

const struct panel_ops outline_panel = {
    .name = "outline",
    .title = "Outline",
    .placement = PLACE_LEFT,
    .width = 44,
    .state_size = sizeof(struct list),
    .commands = floats_list_commands,
    .draw = panel_draw,
    .key = panel_key,
};
