/* One message, answered side by side. As in trials, no tool is run. */
#include "capabilities/trials/attempt.h"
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

enum { MOST_COLUMNS = 4, HEADING_ROWS = 2, ROOMY_ROWS = 16, GAP = 3 };

struct column {
    struct doc *persona;
    bool drafts;
    char *model;
    struct attempt *attempt; /* NULL until it is asked */
    struct reply reply;
    /* As they were when it was asked, since the answer stays while the draft moves on. */
    bool drafted;
    char *route;
};

struct comparison {
    struct column columns[MOST_COLUMNS];
    size_t count;
    struct editor message;
    struct batch batch;
    struct list tops; /* its cursor is the first row in view */
    bool unseen;      /* some answer goes on below the view */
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
    for (size_t i = 0; i < comparison->count; i++) {
        comparison->columns[i].attempt = NULL;
        reply_free(&comparison->columns[i].reply);
    }
    comparison->tops.cursor = 0;
}

static void label_column(struct column *column)
{
    column->drafted = column->drafts && facts_of(column->persona)->trying_draft;
    AUTO_ROUTE struct route route =
        route_of_persona(column->persona, (struct view){column->drafts});
    free(column->route);
    column->route = column->model    ? xstrdup(column->model)
                    : route.endpoint ? route_label(route.endpoint)
                                     : xstrdup(facts_of(column->persona)->route);
}

static void add_column(struct comparison *comparison, struct doc *persona, bool drafts,
                       const char *model)
{
    struct column *column = &comparison->columns[comparison->count++];
    *column = (struct column){persona, drafts};
    xreplace(&column->model, model);
    label_column(column);
}

static const char *no_message(struct panel *panel)
{
    const struct comparison *comparison = panel->state;
    return !comparison->count ? keys_in("There is nobody to ask; {compare.persona} adds a persona")
           : text_blank(editor_text(&comparison->message)) ? "Type a message first"
                                                           : NULL;
}

static bool is_gone(const struct column *column)
{
    return !doc_wording(column->persona, (struct view){column->drafts});
}

static const char *cannot_ask(struct panel *panel)
{
    const struct comparison *comparison = panel->state;
    for (const struct column *column = comparison->columns;
         column < comparison->columns + comparison->count; column++)
        if (is_gone(column))
            return keys_in(
                "One of these personas has been deleted; {compare.remove} removes the last column");
    return comparison->batch.running ? keys_in("They are still answering; {hud.cancel} stops them")
                                     : no_message(panel);
}

static void ask(struct panel *panel, int unused)
{
    struct comparison *comparison = panel->state;
    clear_answers(comparison);
    struct batch *batch = &comparison->batch;
    *batch = (struct batch){json_array(), .repeat = 1, .concurrency = MOST_COLUMNS,
                            .caller = "compare", .changed = answers_grew};
    json_set_text(json_object_at(json_push(batch->trials, json_object()), "trial"), "ask",
                  editor_text(&comparison->message));
    for (struct column *column = comparison->columns;
         column < comparison->columns + comparison->count; column++) {
        label_column(column);
        batch_add_variant(batch, "", column->persona, (struct view){column->drafts}, column->model);
    }
    batch_start(batch, NULL);
    for (size_t i = 0; i < comparison->count; i++)
        comparison->columns[i].attempt = batch_attempt(batch, 0, i, 0);
}

static struct comparison *with_room(void)
{
    struct panel *panel = shell_find(&compare_panel);
    struct comparison *comparison = panel ? panel->state : NULL;
    return comparison && comparison->count < MOST_COLUMNS ? comparison : NULL;
}

static const char *full(struct panel *panel)
{
    return with_room() ? NULL : keys_in("Four is the most; {compare.remove} removes the last");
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
    const struct comparison *comparison = panel->state;
    return !comparison->count                                     ? no_message(panel)
           : is_gone(&comparison->columns[comparison->count - 1]) ? "That persona has been deleted"
                                                                  : full(panel);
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

static const char *no_column(struct panel *panel)
{
    return ((struct comparison *)panel->state)->count ? NULL : "There is none to remove";
}

static void remove_column(struct panel *panel, int unused)
{
    struct comparison *comparison = panel->state;
    struct column *column = &comparison->columns[--comparison->count];
    if (column->attempt)
        attempt_cancel(column->attempt);
    reply_free(&column->reply);
    free(column->model);
    free(column->route);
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
    {"compare.ask", "enter", "Ask them all", ask, "ask", .why_not = cannot_ask},
    {"compare.persona", "ctrl+n", "Add a persona", add_persona, "persona", .why_not = full},
    {"compare.model", "ctrl+o", "Add the last persona on another model", add_model, "model",
     .why_not = cannot_add_model},
    {"compare.remove", "alt+x", "Remove the last column", remove_column, "remove",
     .why_not = no_column},
    {"compare.up", "pageup", "Scroll back", scroll, .value = KEY_PAGE_UP, .unlisted = true},
    {"compare.down", "pagedown", "Scroll on", scroll, .value = KEY_PAGE_DOWN, .unlisted = true},
    {0},
};

static void draw_heading(const struct column *column, struct canvas canvas)
{
    struct pen pen = pen_at(canvas, 0, 0);
    /* A long name gives way to what tells two columns apart. */
    const char *side = is_gone(column) ? " deleted" : column->drafted ? " draft" : " saved";
    pen.end -= (int)text_characters(side);
    pen_put(&pen, STYLE_ASSISTANT, column->persona->name);
    pen = pen_at(canvas, pen.x, 0);
    pen_put(&pen, column->drafted ? STYLE_DRAFT : STYLE_MUTED, side);
    const struct attempt *attempt = column->attempt;
    const struct message *last =
        attempt && attempt->conversation ? conversation_head(attempt->conversation) : NULL;
    pen_line(canvas, 1, STYLE_MUTED, "%s", last && last->model ? last->model : column->route);
}

static void draw_answer(struct comparison *comparison, struct column *column, struct canvas canvas)
{
    const struct attempt *attempt = column->attempt;
    reply_update(&column->reply, attempt, false, canvas.width);
    size_t total = markdown_rows(column->reply.markdown);
    if (attempt->state == ATTEMPT_DONE && attempt->verdict == VERDICT_ERROR) {
        AUTO_FREE char *problem = xformat("✗ %s", buf_text(&attempt->why));
        struct canvas rest = canvas;
        canvas = canvas_take_top(&rest, (int)MIN(total, (size_t)canvas.height / 2));
        pen_paragraph(rest, STYLE_DANGER, problem);
    } else if (attempt->state == ATTEMPT_DONE && !total) {
        pen_paragraph(canvas, STYLE_MUTED, "It said nothing.");
    }
    size_t last_top = total - MIN(total, (size_t)canvas.height);
    markdown_draw(column->reply.markdown, canvas, MIN(comparison->tops.cursor, last_top));
    comparison->unseen = comparison->unseen || comparison->tops.cursor < last_top;
}

/* Its time, tokens and cost, in lines that break only between two of them. */
static void put_figures(struct styled *out, const struct attempt *attempt, int width)
{
    static const char dot[] = " · ";
    AUTO_STYLED struct styled all = {0};
    reply_put_figures(&all, attempt);
    size_t used = 0;
    for (char *figure = all.text.data, *next; figure; figure = next ? next + strlen(dot) : NULL) {
        next = strstr(figure, dot);
        if (next)
            *next = '\0';
        size_t length = text_characters(figure), joined = used + text_characters(dot) + length;
        bool fits = used && joined <= (size_t)width;
        styled_format(out, STYLE_MUTED, "%s%s", fits ? dot : used ? "\n" : "", figure);
        used = fits ? joined : length;
    }
}

/* The figures of every column stand level, however they wrap. */
static void draw_columns(struct comparison *comparison, struct canvas canvas)
{
    int count = (int)comparison->count, width = (canvas.width - GAP * (count - 1)) / count;
    struct pager figures[MOST_COLUMNS] = {0};
    int rows = 0;
    for (int i = 0; i < count; i++) {
        if (comparison->columns[i].attempt)
            put_figures(&figures[i].content, comparison->columns[i].attempt, width);
        rows = MAX(rows, pager_height(&figures[i], width));
    }
    for (int i = 0; i < count; i++) {
        if (i)
            marks_divide(&canvas);
        struct column *column = &comparison->columns[i];
        struct canvas own = canvas_take_left(&canvas, width);
        draw_heading(column, canvas_take_top(&own, HEADING_ROWS));
        pager_draw(&figures[i], canvas_take_bottom(&own, rows));
        pager_free(&figures[i]);
        own = canvas_inset(own, 0, own.height >= ROOMY_ROWS);
        comparison->tops.height = own.height;
        if (column->attempt)
            draw_answer(comparison, column, own);
        else
            pen_paragraph(
                own, STYLE_MUTED,
                count > 1
                    ? keys_in("Type a message below; {compare.ask} sends it to each.")
                    : keys_in(
                          "There is no draft to set against it. {compare.persona} adds a persona, "
                          "and {compare.model} another model."));
    }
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
    comparison->unseen = false;
    if (comparison->count)
        draw_columns(comparison, canvas);
    else
        pen_paragraph(canvas, STYLE_MUTED, keys_in("{compare.persona} adds a persona."));
    if (comparison->batch.running)
        styled_put(&panel->frame.note, STYLE_MUTED, keys_in("{^hud.cancel} stops them"));
    else if (comparison->unseen)
        styled_put(&panel->frame.note, STYLE_ACCENT, "↓ PgDn shows more");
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
    const cJSON *trial = json_first(json_get(draft_body(persona), "trials"));
    editor_load(&comparison->message, text ? text : json_text_or(trial, "ask", ""));
    message_free(last);
}

static void compare_close(struct panel *panel)
{
    struct comparison *comparison = panel->state;
    clear_answers(comparison);
    while (comparison->count)
        remove_column(panel, 0);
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
