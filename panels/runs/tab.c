#include "panels/runs/tab.h"

#include "core/base/words.h"
#include "panels/common/vacant.h"
#include "panels/runs/actions.h"
#include "panels/runs/columns.h"
#include "panels/runs/listing.h"
#include "panels/runs/pruning.h"
#include "panels/runs/spending.h"
#include "tui/shell/dialog.h"

struct runs_view {
    struct run_subject subject;
    struct runs_listing listing;
    struct editor filter;
    bool typing;
    char *project; /* the only one that it lists, or NULL */
};

static struct runs_view *view_of(struct panel *panel)
{
    return panel->state;
}

static const struct run_row *chosen(struct panel *panel)
{
    return listing_chosen(&view_of(panel)->listing);
}

static void filter_edited(struct panel *panel)
{
    struct runs_view *view = panel->state;
    listing_filter(&view->listing, editor_text(&view->filter), view->project);
}

static bool is_typing(struct panel *panel)
{
    return view_of(panel)->typing;
}

static bool is_filtered(struct panel *panel)
{
    return is_typing(panel) || view_of(panel)->filter.text.length;
}

static void set_typing(struct panel *panel, int on)
{
    view_of(panel)->typing = on;
}

static void clear_filter(struct panel *panel, int unused)
{
    editor_set(&view_of(panel)->filter, "");
    set_typing(panel, false);
    filter_edited(panel);
}

/* The terms that there are, on their way to a picker. */
struct terms {
    const struct panel_ops *asker;
    struct panel *picker;
    cJSON *choices;
    char *reached;
    struct timer reading;
};

static void add_term(void *context, const struct pick *pick)
{
    AUTO_FREE struct terms *terms = context;
    timer_stop(&terms->reading);
    cJSON_Delete(terms->choices);
    free(terms->reached);
    struct panel *panel = pick ? shell_find(terms->asker) : NULL;
    if (!panel)
        return;
    AUTO_JSON cJSON *term = json_array();
    json_push(term, json_string(pick->label));
    AUTO_BUF struct buf quoted = {0};
    AUTO_BUF struct buf text = {0};
    words_join(&quoted, term);
    buf_put(&text, editor_text(&view_of(panel)->filter));
    buf_join(&text, " ", quoted.data);
    editor_load(&view_of(panel)->filter, text.data);
    filter_edited(panel);
}

static void find_terms(void *context)
{
    struct terms *terms = context;
    if (runs_choices(terms->choices, &terms->reached)) {
        timer_start(&terms->reading, 0, find_terms, terms);
        return;
    }
    JSON_EACH (field, terms->choices) {
        JSON_EACH (name, field) {
            AUTO_FREE char *term = xformat("%s:%s", field->string, name->valuestring);
            picker_add(terms->picker, &(struct pick){term});
        }
    }
    shell_redraw_soon();
}

static void pick_term(struct panel *panel, int unused)
{
    struct terms *terms = xmalloc(sizeof *terms);
    *terms = (struct terms){panel->ops, .choices = json_object()};
    terms->picker =
        dialog_pick(&(struct picker_dialog){"Show only", .done = add_term, .context = terms});
    find_terms(terms);
}

static bool is_tab(struct panel *panel)
{
    return !view_of(panel)->project;
}

static void open_chosen(struct panel *panel, int unused)
{
    timeline_open(chosen(panel)->id);
}

static void show_spend(struct panel *panel, int unused)
{
    shell_open(&spending_panel, NULL, true);
}

static const struct command commands[] = {
    {"record.filter.keep", "enter", "Keep the filter", set_typing, "keep", false, .when = is_typing,
     .unlisted = true},
    {"record.filter.clear", "esc", "Clear the filter", clear_filter, "clear", .when = is_filtered},
    {"record.open", "enter", "Open the run's timeline", open_chosen, "open",
     .why_not = actions_no_run},
    {"record.filter", "/", "Filter the runs", set_typing, "filter", true},
    {"record.spend", "s", "Show what was spent", show_spend, "spend", .when = is_tab},
    ACTIONS_ROWS("record"),
    {"record.only", "f", "Show only one persona, model, project, status or kind", pick_term,
     "only"},
    {"record.prune", "X", "Prune old runs", pruning_ask, "prune", .when = is_tab,
     .why_not = pruning_busy},
    {0},
};

static void draw_filter(struct panel *panel, struct canvas *canvas, struct frame *frame)
{
    editor_draw_filter(&view_of(panel)->filter, canvas_take_top(canvas, 1),
                       panel->focused && is_typing(panel));
    frame_divide(frame, 1);
    canvas_take_top(canvas, 1);
}

static void draw_runs(struct panel *panel, struct canvas inside, struct frame *frame)
{
    struct runs_view *view = panel->state;
    struct runs_listing *listing = &view->listing;
    size_t count = listing->page.rows.count;
    if (is_filtered(panel))
        draw_filter(panel, &inside, frame);
    if (listing->page.complete)
        styled_format(&frame->title, STYLE_STRONG, "%zu run%s", count, plural(count));
    else
        styled_format(&frame->title, STYLE_STRONG, "%zu+ runs", count);
    if (view->project)
        styled_format(&frame->title, STYLE_STRONG, " in %s", view->project);
    styled_put(&frame->title, STYLE_MUTED, listing->reading.armed ? " · reading…" : "");

    if (count)
        frame->scroll = columns_draw(listing, inside, panel->focused);
    else if (*listing->problem.text)
        pen_paragraph(inside, STYLE_WARNING, listing->problem.text);
    else if (listing->reading.armed)
        return;
    else if (view->filter.text.length)
        vacant_draw(inside, "No run matches.", keys_in("{record.filter.clear} clears the filter."));
    else
        vacant_draw(inside, "No runs yet.",
                    "Every turn, trial and coding run is kept here, with its steps.");
}

static void tab_draw(struct panel *panel, struct canvas canvas)
{
    AUTO_FRAME struct frame frame = {panel->focused};
    spending_put_glance(&frame.status);
    draw_runs(panel, frame_inside(canvas), &frame);
    frame_draw(&frame, canvas);
}

static void cover_draw(struct panel *panel, struct canvas canvas)
{
    draw_runs(panel, canvas, &panel->frame);
}

static bool tab_key(struct panel *panel, int key)
{
    return listing_key(&view_of(panel)->listing, key);
}

static struct editor *tab_editor(struct panel *panel)
{
    return is_typing(panel) ? &view_of(panel)->filter : NULL;
}

static void tab_open(struct panel *panel, const void *project)
{
    struct runs_view *view = panel->state;
    view->subject.row = chosen;
    view->filter.placeholder = "words, failed, coding, persona:NAME…";
    xreplace(&view->project, project);
    filter_edited(panel);
}

static void tab_close(struct panel *panel)
{
    struct runs_view *view = panel->state;
    listing_free(&view->listing);
    editor_free(&view->filter);
    free(view->project);
}

/* A list is all that is here, so the composer gives way while it is in use. */
static int tab_height(struct panel *panel, int width)
{
    enum { GLANCE_ROWS = 6, WORKING_ROWS = 16 };
    return panel->focused ? WORKING_ROWS : GLANCE_ROWS;
}

const struct panel_ops runs_tab = {
    .name = "record",
    .title = "Runs",
    .state_size = sizeof(struct runs_view),
    .commands = commands,
    .height_for = tab_height,
    .open = tab_open,
    .close = tab_close,
    .draw = tab_draw,
    .editor = tab_editor,
    .edited = filter_edited,
    .key = tab_key,
};

const struct panel_ops project_runs_panel = {
    .name = "project-runs",
    .title = "Runs",
    .placement = PLACE_COVER,
    .state_size = sizeof(struct runs_view),
    .commands = commands,
    .open = tab_open,
    .close = tab_close,
    .draw = cover_draw,
    .editor = tab_editor,
    .edited = filter_edited,
    .key = tab_key,
};
