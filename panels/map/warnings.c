/* The map's warnings. Moving through them selects each one's rule. */
#include "panels/common/stage.h"
#include "panels/map/floats.h"
#include "panels/map/model.h"
#include "tui/text/wrap.h"
#include "tui/widgets/list.h"

enum { MARGIN = 4, MOST_MEASURED = 40 };

static char *describe(const struct map_model *model, const struct finding *finding)
{
    ssize_t at = index_find(&model->graph.by_id, finding->rule);
    return at < 0 || !model->facts[at].number
               ? xstrdup(finding->message)
               : xformat("Rule %zu: %s", model->facts[at].number, finding->message);
}

static int finding_height(const struct map_model *model, size_t index, int width)
{
    AUTO_FREE char *text = describe(model, &model->findings.at[index]);
    return wrap_height(text, width - MARGIN);
}

static int warnings_height(struct panel *panel, int width)
{
    const struct map_model *model = model_get();
    int height = 0;
    for (size_t i = 0; i < MIN(model->findings.count, MOST_MEASURED); i++)
        height += finding_height(model, i, width);
    return MAX(height, 1);
}

static void warnings_draw(struct panel *panel, struct canvas canvas)
{
    struct list *list = panel->state;
    const struct map_model *model = model_get();
    size_t count = model->findings.count;
    if (!count) {
        pen_line(canvas, 0, model->unchecked ? STYLE_MUTED : STYLE_OK, "%s",
                 model->unchecked ? "Checking…" : "✓ Nothing to warn about.");
        return;
    }
    size_t first = list->cursor = MIN(list->cursor, count - 1);
    int used = finding_height(model, first, canvas.width);
    while (first > list->top &&
           (used += finding_height(model, first - 1, canvas.width)) <= canvas.height)
        first--;
    size_t end = list->top = first;
    for (; end < count && canvas.height; end++) {
        const struct finding *finding = &model->findings.at[end];
        AUTO_FREE char *text = describe(model, finding);
        struct canvas rows = canvas_take_top(&canvas, wrap_height(text, canvas.width - MARGIN));
        struct pen pen = pen_at(canvas_take_left(&rows, MARGIN), 0, 0);
        pen_put(&pen, STYLE_FOCUS, end == list->cursor && panel->focused ? "▸ " : "  ");
        pen_put(&pen, finding->error ? STYLE_DANGER : STYLE_WARNING, finding->error ? "✗" : "!");
        pen_paragraph(rows, end == list->cursor ? STYLE_STRONG : STYLE_TEXT, text);
    }
    list->height = (int)(end - first);
    panel->frame.scroll = (struct scroll){first, end - first, count};
}

static void jump(struct panel *panel, int and_close)
{
    const struct list *list = panel->state;
    const struct map_model *model = model_get();
    if (list->cursor < model->findings.count)
        model_select(
            (size_t)index_find(&model->graph.by_id, model->findings.at[list->cursor].rule));
    if (and_close)
        shell_close(panel);
}

static void warnings_open(struct panel *panel, const void *argument)
{
    if (shell_focused() == panel)
        jump(panel, false);
}

static bool warnings_key(struct panel *panel, int key)
{
    if (!list_key(panel->state, model_get()->findings.count, key))
        return stage_take_key(panel, key);
    jump(panel, false);
    return true;
}

const struct panel_ops warnings_panel = {
    .name = "warnings",
    .title = "Warnings",
    .placement = PLACE_RIGHT,
    .width = 46,
    .state_size = sizeof(struct list),
    .commands =
        (const struct command[]){
            {"warnings.jump", "enter", "Go to the rule", jump, "go to it", true, .unlisted = true},
            {0},
        },
    .height_for = warnings_height,
    .open = warnings_open,
    .draw = warnings_draw,
    .key = warnings_key,
};
