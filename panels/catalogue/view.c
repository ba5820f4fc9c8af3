/* How a catalogue looks. */
#include "core/docs/refs.h"
#include "panels/catalogue/catalogue.h"
#include "panels/common/marks.h"
#include "panels/common/vacant.h"

/* The fewest columns in which the form shows beside the list; and stays there while it is used. */
enum { PREVIEW_COLUMNS = 62, ROOMY_COLUMNS = 90 };
enum {
    NARROWEST_LIST = 24,
    WIDEST_LIST = 44,
    BESIDE_NAME = 15,
    GLANCE_ROWS = 8,
    SUMMARY_FROM_ROWS = 14
};
enum { FOOTNOTE_ROWS = 2 };
enum { GIVEN_LABEL_COLUMNS = 15, LEAST_GIVEN_COLUMNS = 30, MOST_GIVEN_BYTES = 1 << 14 };
enum { MOST_USERS_NAMED = 4 };

int catalogue_height(struct panel *panel, int width)
{
    const struct catalogue_state *state = panel->state;
    int fields = (int)form_field_count(panel) + 1;
    /* The composer gives way only while the form is in use. */
    return state->form.idle || !panel->focused ? GLANCE_ROWS : fields + GLANCE_ROWS;
}

static void draw_entry(void *context, size_t index, struct pen *pen)
{
    struct panel *panel = context;
    struct entry entry = entry_filled(((struct catalogue_state *)panel->state)->shown.at[index]);
    AUTO_STYLED struct styled status = {0};
    size_t end;
    if (entry.doc && !entry.doc->approved)
        styled_put(&status, STYLE_WARNING, "! inert");
    else if (catalogue_of(panel)->status)
        catalogue_of(panel)->status(&status, entry);
    /* A status with no news gives way to the name. */
    enum style style = status.text.length ? styled_at(&status, 0, &end) : STYLE_MUTED;
    int room = pen->end - pen->x - glyph_width(json_text(entry.body, "name"));
    if (status.text.length && (style != STYLE_MUTED || styled_width(&status) < room))
        pen_right(pen, style, "%s", status.text.data);

    /* A long name gives way to its mark. */
    bool drafted = entry.doc && draft_changed(entry.doc);
    pen->end -= drafted ? 2 : 0;
    pen_put(pen, entry.doc ? STYLE_TEXT : STYLE_TEXT | STYLE_ITALIC, json_text(entry.body, "name"));
    if (drafted)
        canvas_put(pen->canvas, MIN(pen->x, pen->end) + 1, pen->y, STYLE_DRAFT, U'●');
}

void catalogue_put_users(struct styled *out, const char *name, const char *nobody)
{
    struct users users = refs_users(stage_type()->name, name, VIEW_DRAFTS);
    styled_put(out, STYLE_MUTED, users.count ? "used by" : nobody);
    for (size_t i = 0; i < MIN(users.count, MOST_USERS_NAMED); i++)
        styled_format(out, STYLE_MUTED, "%s %s", i ? "," : "", users.at[i]->name);
    if (users.count > MOST_USERS_NAMED)
        styled_format(out, STYLE_MUTED, " and %zu more", users.count - MOST_USERS_NAMED);
    styled_put(out, STYLE_MUTED, "\n");
    VEC_FREE(users);
}

/* Gives the rows that it used. */
static int put_summary(struct panel *panel, struct entry entry, struct canvas canvas)
{
    AUTO_STYLED struct styled summary = {0};
    if (entry.doc && !entry.doc->approved)
        styled_put(
            &summary, STYLE_WARNING,
            keys_in("! Imported, and inert until you approve it with {catalogue.approve}.\n"));
    else if (stage_unconfirmed(entry.doc))
        styled_format(&summary, STYLE_WARNING, "! %s.\n", stage_unconfirmed(entry.doc));
    if ((!entry.doc || entry.doc->approved) && catalogue_of(panel)->summary)
        catalogue_of(panel)->summary(&summary, entry);
    int rows = 0;
    const char *text = buf_text(&summary.text);
    for (size_t at = 0, length, end; at < summary.text.length && rows < canvas.height;
         at += length + 1) {
        length = strcspn(text + at, "\n");
        AUTO_FREE char *line = xstrndup(text + at, length);
        struct rect rest = {0, rows, canvas.width, canvas.height - rows};
        rows += pen_paragraph(canvas_part(canvas, rest), styled_at(&summary, at, &end), line);
    }
    return rows;
}

/* Takes its rows, and a line under them, off the top of the canvas. Gives how many that is. */
static int draw_summary(struct panel *panel, struct entry entry, struct canvas *canvas,
                        struct frame *frame)
{
    struct rect most = {0, 0, canvas->width, MAX(canvas->height / 2 - 1, MIN(canvas->height, 2))};
    int rows = put_summary(panel, entry, canvas_part(*canvas, most));
    if (rows && rows < canvas->height)
        frame_divide(frame, rows++);
    canvas_take_top(canvas, rows);
    return rows;
}

/* With no form beside the list, this is all that says how the selected row stands. */
static void draw_footnote(struct panel *panel, struct canvas *canvas, struct frame *frame)
{
    struct entry entry = catalogue_entry(panel);
    struct canvas rows = canvas_take_bottom(canvas, FOOTNOTE_ROWS);
    canvas_take_bottom(canvas, 1);
    frame_divide(frame, canvas->height);
    if (!entry.body)
        return;
    canvas_take_top(&rows, put_summary(panel, entry, rows));
    pen_paragraph(rows, STYLE_TEXT, json_text_or(entry.body, "description", ""));
}

static void draw_list(struct panel *panel, struct canvas canvas, size_t selected, bool alone)
{
    struct catalogue_state *state = panel->state;
    AUTO_FRAME struct frame frame = {panel->focused && state->form.idle};
    struct canvas inside = frame_inside(canvas);
    styled_put(&frame.title, STYLE_STRONG, panel->ops->title);
    styled_format(&frame.status, STYLE_MUTED, "%zu", state->shown.count);
    if (alone && inside.height > 2 * FOOTNOTE_ROWS + 1)
        draw_footnote(panel, &inside, &frame);
    if (state->filtering || state->filter.text.length)
        editor_draw_filter(&state->filter, canvas_take_top(&inside, 1),
                           panel->focused && state->filtering);
    state->list.cursor = selected;
    frame.scroll =
        list_draw(&state->list, state->shown.count, inside, frame.focused, draw_entry, panel);
    if (!state->shown.count)
        pen_paragraph(inside, STYLE_MUTED,
                      keys_in("Nothing matches. {catalogue.filter.clear} clears the filter."));
    frame_draw(&frame, canvas);
}

static void draw_given(struct panel *panel, const cJSON *body, struct canvas canvas)
{
    struct catalogue_state *state = panel->state;
    if (!state->detail && catalogue_of(panel)->detail)
        state->detail = catalogue_of(panel)->detail(body);
    JSON_EACH (field, state->detail ? state->detail : body) {
        AUTO_BUF struct buf value = {0};
        marks_value(&value, field);
        buf_cut(&value, text_fit(buf_text(&value), MOST_GIVEN_BYTES));
        /* Where the value would be a sliver beside its label, it goes under it. */
        bool under = canvas.width < GIVEN_LABEL_COLUMNS + LEAST_GIVEN_COLUMNS;
        pen_line(canvas, 0, STYLE_MUTED, "%s%s", under ? "" : "  ", field->string);
        canvas_take_top(&canvas, under);
        struct canvas rows = canvas;
        canvas_take_left(&rows, under ? 2 : GIVEN_LABEL_COLUMNS);
        rows = canvas_take_top(&rows, field->next ? MAX(rows.height / 2, 1) : rows.height);
        int used = pen_paragraph(rows, STYLE_TEXT, buf_text(&value));
        canvas_take_top(&canvas, MAX(used, 1));
    }
}

static void draw_form(struct panel *panel, struct canvas canvas, struct entry entry)
{
    const struct catalogue_state *state = panel->state;
    AUTO_FRAME struct frame frame = {panel->focused && !state->form.idle};
    struct canvas inside = frame_inside(canvas);
    if (entry.body) {
        styled_put(&frame.title, STYLE_STRONG, json_text(entry.body, "name"));
        /* On a short screen, fields that are being edited need the rows more. */
        bool cramped = !state->form.idle && inside.height < SUMMARY_FROM_ROWS;
        int top = cramped ? 0 : draw_summary(panel, entry, &inside, &frame);
        if (entry.doc)
            form_draw_fields(panel, inside, &frame, top);
        else
            draw_given(panel, entry.body, inside);
    }
    if (entry.doc && draft_changed(entry.doc))
        styled_put(&frame.status, STYLE_DRAFT, entry.doc->revision ? "● unsaved" : "● new");
    else if (entry.doc)
        styled_format(&frame.status, STYLE_MUTED, "revision %ld", entry.doc->revision);
    else if (entry.body)
        styled_format(&frame.status, STYLE_MUTED, "from %s",
                      catalogue_of(panel)->origin ? catalogue_of(panel)->origin(entry.body)
                                                  : catalogue_of(panel)->given_by);
    frame_draw(&frame, canvas);
}

static void draw_nothing(struct panel *panel, struct canvas canvas)
{
    const char *empty = catalogue_of(panel)->empty;
    AUTO_FREE char *none =
        xformat("No %s%s yet.", stage_type()->name, doctype_ending(stage_type()));
    AUTO_FRAME struct frame frame = {panel->focused};
    styled_put(&frame.title, STYLE_STRONG, panel->ops->title);
    vacant_draw(frame_inside(canvas), none, keys_in(empty ? empty : "{catalogue.new} makes one."));
    frame_draw(&frame, canvas);
}

void catalogue_draw(struct panel *panel, struct canvas canvas)
{
    const struct catalogue_state *state = panel->state;
    size_t selected = catalogue_refresh(panel);
    if (!state->shown.count && !state->filter.text.length && !state->filtering) {
        draw_nothing(panel, canvas);
        return;
    }
    int list = MAX(canvas.width / 4, state->longest + BESIDE_NAME);
    list = CLAMP(list, NARROWEST_LIST, MIN(WIDEST_LIST, canvas.width * 9 / 20));
    if (canvas.width < (state->form.idle ? PREVIEW_COLUMNS : ROOMY_COLUMNS))
        list = state->form.idle ? canvas.width : 0;
    bool alone = list == canvas.width;
    if (list)
        draw_list(panel, canvas_take_left(&canvas, list), selected, alone);
    if (canvas.width)
        draw_form(panel, canvas, catalogue_entry(panel));
}
