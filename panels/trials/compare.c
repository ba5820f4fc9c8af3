/* One message, answered side by side. As in trials, no tool is run. */
#include "core/docs/draft.h"
#include "panels/common/facts.h"
#include "panels/common/marks.h"
#include "panels/common/model_picker.h"
#include "panels/composer/try.h"
#include "panels/trials/reply.h"
#include "panels/trials/trials.h"
#include "tui/shell/dialog.h"
#include "tui/shell/shell.h"
#include "tui/widgets/list.h"
#include "tui/widgets/pager.h"

enum { MOST_COLUMNS = 4, FIGURE_ROWS = 2 };

struct column {
    struct doc *persona;
    bool drafts;
    char *model;
    struct reply reply;
};

struct comparison {
    struct column columns[MOST_COLUMNS];
    size_t count;
    struct editor message;
    struct batch batch;
    struct list tops;
};

static void answers_grew(void *context)
{
    shell_redraw_soon();
}

bool compare_cancel(void)
{
    struct panel *panel = shell_find(&compare_panel);
    struct batch *batch = panel ? &((struct comparison *)panel->state)->batch : NULL;
    bool running = batch && batch->running;
    if (running)
        batch_cancel(batch);
    return running;
}

static void clear_answers(struct comparison *comparison)
{
    batch_free(&comparison->batch);
    for (size_t i = 0; i < comparison->count; i++)
        reply_free(&comparison->columns[i].reply);
    comparison->tops.cursor = 0;
}

static void add_column(struct comparison *comparison, struct doc *persona, bool drafts,
                       const char *model)
{
    clear_answers(comparison);
    struct column *column = &comparison->columns[comparison->count++];
    *column = (struct column){persona, drafts};
    xreplace(&column->model, model);
}

static const char *no_message(struct panel *panel)
{
    const struct comparison *comparison = panel->state;
    return !comparison->count ? "There is nobody to ask; Ctrl+N adds a persona"
           : text_blank(editor_text(&comparison->message)) ? "Type a message first"
                                                           : NULL;
}

static void ask(struct panel *panel, int unused)
{
    struct comparison *comparison = panel->state;
    clear_answers(comparison);
    struct batch *batch = &comparison->batch;
    *batch =
        (struct batch){json_array(), .repeat = 1, MOST_COLUMNS, "compare", .changed = answers_grew};
    json_set_text(json_object_at(json_push(batch->trials, json_object()), "trial"), "ask",
                  editor_text(&comparison->message));
    for (const struct column *column = comparison->columns;
         column < comparison->columns + comparison->count; column++)
        batch_add_variant(batch, "", column->persona, (struct view){column->drafts}, column->model);
    batch_start(batch, NULL);
}

static struct comparison *with_room(void)
{
    struct panel *panel = shell_find(&compare_panel);
    struct comparison *comparison = panel ? panel->state : NULL;
    return comparison && comparison->count < MOST_COLUMNS ? comparison : NULL;
}

static const char *full(struct panel *panel)
{
    return with_room() ? NULL : "Four is the most; Alt+X removes the last";
}

static void persona_picked(void *context, const struct pick *pick)
{
    struct doc *persona = pick ? doc_find(persona_type, pick->label, NULL) : NULL;
    if (persona && with_room())
        add_column(with_room(), persona, true, NULL);
}

static void add_persona(struct panel *panel, int unused)
{
    struct panel *picker =
        dialog_pick(&(struct picker_dialog){"Compare with", .done = persona_picked});
    struct docs personas = docs_of(persona_type);
    VEC_EACH (persona, personas)
        picker_add(picker, &(struct pick){(*persona)->name,
                                          json_text(draft_body(*persona), "description")});
}

static void model_picked(void *persona, const char *model)
{
    if (model && *model && with_room())
        add_column(with_room(), persona, true, model);
}

static const char *cannot_add_model(struct panel *panel)
{
    return ((struct comparison *)panel->state)->count ? full(panel) : no_message(panel);
}

static void add_model(struct panel *panel, int unused)
{
    const struct comparison *comparison = panel->state;
    struct doc *persona = comparison->columns[comparison->count - 1].persona;
    AUTO_ROUTE struct route route = route_of_persona(persona, VIEW_DRAFTS);
    if (route.endpoint)
        model_picker_open(&(struct model_picker){"Compare with", route.endpoint,
                                                 .done = model_picked, .context = persona});
    else
        shell_toast(TOAST_ERROR, "%s", route.problem.text);
}

static void remove_column(struct panel *panel, int unused)
{
    struct comparison *comparison = panel->state;
    clear_answers(comparison);
    if (comparison->count)
        free(comparison->columns[--comparison->count].model);
}

static void scroll(struct panel *panel, int key)
{
    struct comparison *comparison = panel->state;
    size_t rows = 0;
    for (size_t i = 0; i < comparison->count; i++)
        if (comparison->columns[i].reply.markdown)
            rows = MAX(rows, markdown_rows(comparison->columns[i].reply.markdown));
    list_key(&comparison->tops, rows - MIN(rows, (size_t)comparison->tops.height) + 1, key);
}

static const struct command commands[] = {
    {"compare.ask", "enter", "Ask them all", ask, "ask", .why_not = no_message},
    {"compare.persona", "ctrl+n", "Add a persona", add_persona, "persona", .why_not = full},
    {"compare.model", "ctrl+o", "Add the last persona on another model", add_model, "model",
     .why_not = cannot_add_model},
    {"compare.remove", "alt+x", "Remove the last column", remove_column, "remove"},
    {"compare.up", "pageup", "Scroll back", scroll, .value = KEY_PAGE_UP, .unlisted = true},
    {"compare.down", "pagedown", "Scroll on", scroll, .value = KEY_PAGE_DOWN, .unlisted = true},
    {0},
};

static void draw_column(struct comparison *comparison, size_t index, struct canvas canvas)
{
    struct column *column = &comparison->columns[index];
    const struct attempt *attempt =
        comparison->batch.count ? batch_attempt(&comparison->batch, 0, index, 0) : NULL;
    bool drafted = column->drafts && facts_of(column->persona)->trying_draft;
    struct pen pen = pen_at(canvas_take_top(&canvas, 1), 0, 0);
    pen_format(&pen, STYLE_ASSISTANT, "%s ", column->persona->name);
    pen_put(&pen, drafted ? STYLE_DRAFT : STYLE_MUTED, drafted ? "draft " : "saved ");
    const struct message *last =
        attempt && attempt->conversation ? conversation_head(attempt->conversation) : NULL;
    pen_put(&pen, STYLE_MUTED,
            last && last->model ? last->model
            : column->model     ? column->model
                                : "");
    if (!attempt)
        return;

    struct pager figures = {0};
    if (attempt->state == ATTEMPT_DONE && attempt->verdict == VERDICT_ERROR)
        styled_format(&figures.content, STYLE_DANGER, "✗ %s", buf_text(&attempt->why));
    else
        reply_put_figures(&figures.content, attempt);
    int rows = pager_height(&figures, canvas.width);
    pager_draw(&figures, canvas_take_bottom(&canvas, MAX(rows, FIGURE_ROWS)));
    pager_free(&figures);
    reply_update(&column->reply, attempt, false, canvas.width);
    comparison->tops.height = canvas.height;
    size_t total = markdown_rows(column->reply.markdown),
           last_top = total - MIN(total, (size_t)canvas.height);
    markdown_draw(column->reply.markdown, canvas, MIN(comparison->tops.cursor, last_top));
    if (comparison->tops.cursor < last_top)
        canvas_put(canvas, canvas.width - 1, canvas.height - 1, STYLE_ACCENT, U'↓');
}

static void compare_draw(struct panel *panel, struct canvas canvas)
{
    struct comparison *comparison = panel->state;
    int rows = editor_height(&comparison->message, canvas.width - 2, 3);
    struct canvas input = canvas_take_bottom(&canvas, rows);
    pen_line(canvas_take_left(&input, 2), 0, STYLE_FOCUS, "›");
    editor_draw(&comparison->message, input, panel->focused);
    canvas_take_bottom(&canvas, 1);
    frame_divide(&panel->frame, canvas.height);
    styled_put(&panel->frame.status, STYLE_MUTED, "as shipped · no tool is run");
    for (size_t i = 0; i < comparison->count; i++) {
        int left = (int)(comparison->count - i);
        draw_column(comparison, i,
                    canvas_take_left(&canvas, (canvas.width - 3 * (left - 1)) / left));
        marks_divide(&canvas);
    }
}

static struct editor *compare_editor(struct panel *panel)
{
    return &((struct comparison *)panel->state)->message;
}

static void compare_open(struct panel *panel, const void *argument)
{
    struct comparison *comparison = panel->state;
    struct doc *persona = try_persona();
    comparison->message = (struct editor){EDITOR_MESSAGE, "A message for all of them"};
    if (!persona)
        return;
    if (trials_has_two_sides(persona))
        add_column(comparison, persona, false, NULL);
    add_column(comparison, persona, true, NULL);
    struct message *last = try_message(persona);
    AUTO_FREE char *text = last ? message_text(last) : NULL;
    editor_load(&comparison->message, text ? text : "");
    message_free(last);
}

static void compare_close(struct panel *panel)
{
    struct comparison *comparison = panel->state;
    do
        remove_column(panel, 0);
    while (comparison->count);
    editor_free(&comparison->message);
}

const struct panel_ops compare_panel = {
    .name = "compare",
    .title = "Compare",
    .placement = PLACE_COVER,
    .state_size = sizeof(struct comparison),
    .commands = commands,
    .open = compare_open,
    .close = compare_close,
    .draw = compare_draw,
    .editor = compare_editor,
};
