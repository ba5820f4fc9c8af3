#include "core/docs/patch.h"
#include "core/docs/path.h"
#include "core/docs/schema.h"
#include "panels/common/bundle.h"
#include "panels/common/dial.h"
#include "panels/common/marks.h"
#include "panels/common/saving.h"
#include "tui/shell/dialog.h"
#include "tui/shell/shell.h"
#include "tui/text/wrap.h"

enum { FEWEST_LABEL_COLUMNS = 15, MOST_ROWS = 4, MOST_YAML_ROWS = 12, REMARK_ROWS = 2 };
/* More of a value than its rows can show on any screen. */
enum { MOST_BYTES = 4096 };

static struct shape shape_of(const struct panel *panel)
{
    const struct dial *dial = dial_of(panel);
    struct doc *doc = dial->shape ? dial_document(panel) : NULL;
    return doc ? dial->shape(doc) : (struct shape){doctype_schema(*dial->type), dial->fields};
}

size_t form_field_count(const struct panel *panel)
{
    size_t count = 0;
    for (const char *const *field = shape_of(panel).fields; *field; field++)
        count++;
    return count;
}

static const char *label_of(const char *field)
{
    return strrchr(field, '/') ? strrchr(field, '/') + 1 : field;
}

/* A form that has one name several times tells them apart by their titles. */
static const char *title_of(const struct panel *panel, const char *field)
{
    struct doc *doc = dial_of(panel)->shape ? dial_document(panel) : NULL;
    const cJSON *schema =
        doc ? path_find(shape_of(panel).schema, draft_body(doc), field).schema : NULL;
    return json_text_or(schema, "title", label_of(field));
}

static int label_columns(const struct panel *panel)
{
    /* Lists of fields are kept for good, and each row of a long form asks. */
    static const char *const *measured;
    static size_t columns;
    if (measured == shape_of(panel).fields)
        return (int)columns;
    measured = shape_of(panel).fields;
    columns = FEWEST_LABEL_COLUMNS;
    for (const char *const *field = measured; *field; field++)
        columns = MAX(columns, strlen(title_of(panel, *field)) + 3);
    return (int)columns;
}

/* Also brings the cursor back, when the form has fewer fields than it had. */
static const char *current_field(const struct panel *panel)
{
    struct list *list = &((struct form *)panel->state)->list;
    list->cursor = MIN(list->cursor, form_field_count(panel) - 1);
    return shape_of(panel).fields[list->cursor];
}

static struct spot find(const struct panel *panel, const char *path)
{
    return path_find(shape_of(panel).schema, draft_body(dial_document(panel)), path);
}

/* As draft_set, by the form's own schema. */
static bool set(const struct panel *panel, const char *path, cJSON *value)
{
    struct doc *doc = dial_document(panel);
    cJSON *body = sketch_of(draft_body(doc));
    struct spot place = path_open(shape_of(panel).schema, body, path);
    path_set(&place, value);
    struct error err;
    if (draft_replace(doc, body, BY_OPERATOR, &err))
        return true;
    shell_toast(TOAST_ERROR, "%s", err.text);
    return false;
}

/* A text that every document of the type has, such as a skill's body. */
static bool is_main_text(const struct spot *place)
{
    return text_same(json_text(place->schema, "default"), "");
}

/*
 * A key typed into a command or a mapping would make all of it the operator's, with whatever an
 * agent put out of view.
 */
static bool needs_confirming(struct doc *doc, const char *path)
{
    AUTO_FREE char *part = xstrndup(path, strcspn(path, "/"));
    const cJSON *schema = schema_property(doctype_schema(doc->type), part);
    return json_true(schema, "x-approval") && json_first(json_get(draft_body(doc), part)) &&
           draft_by_agent(doc, part);
}

static bool is_choice(const struct spot *place)
{
    return json_get(place->schema, "enum") ||
           text_same(json_text(place->schema, "type"), "boolean");
}

/* What turning goes through. Null stands for leaving an optional field empty. */
static cJSON *choices_for(const struct spot *place)
{
    cJSON *choices = json_copy(json_get(place->schema, "enum"));
    if (!choices) {
        choices = json_array();
        json_push(choices, cJSON_CreateBool(!cJSON_IsTrue(place->value)));
    } else if (!json_get(place->schema, "default") &&
               !json_find(json_get(place->parent_schema, "required"), place->name)) {
        json_insert(choices, 0, cJSON_CreateNull());
    }
    return choices;
}

/* Passes over a choice that the other fields rule out, which would bar the way to the rest. */
static void turn(const struct panel *panel, const char *path, int step)
{
    struct spot place = find(panel, path);
    AUTO_JSON cJSON *choices = choices_for(&place);
    const cJSON *at = json_find(choices, cJSON_GetStringValue(place.value));
    at = at ? at : choices->child;
    for (size_t tries = json_count(choices); tries--;) {
        /* In cJSON the first item's `prev` is the last. */
        at = step < 0 ? at->prev : at->next ? at->next : choices->child;
        if (set(panel, path, cJSON_IsNull(at) ? NULL : json_copy(at)))
            return;
    }
}

/* What an empty editor shows, for fields whose shape nobody could guess. */
static const char *const examples[][2] = {
    {"parameters", "properties:\n  city: {type: string, description: Where.}\nrequired: [city]"},
    {"env", "LOG_LEVEL: info\nTOKEN: ${MY_TOKEN}"},
    {"headers", "Accept: application/json"},
    {"query", "q: \"{city}\""},
    {"defaults", "city: Leeds"},
    {"config", "argument: its fixed value"},
    {"arguments", "name: its value"},
    {"models", "- {id: qwen3, context: 32768}"},
};

static void open_on_stage(struct panel *panel, const char *path)
{
    struct field *field = &((struct form *)panel->state)->field;
    field_open_thorough(field, dial_document(panel), shape_of(panel).schema, path);
    for (size_t i = 0; i < COUNT(examples); i++)
        if (text_same(examples[i][0], label_of(path)))
            field->editor.placeholder = examples[i][1];
}

/* `step` is 0 for Enter, and otherwise the way to turn a choice. */
static void change(struct panel *panel, int step)
{
    struct form *form = panel->state;
    const struct dial *dial = dial_of(panel);
    struct doc *doc = dial_document(panel);
    if (!doc)
        return;
    const char *field = current_field(panel);
    AUTO_FREE char *path = dial_path(panel, field);
    if (needs_confirming(doc, path)) {
        saving_confirm(doc);
        return;
    }
    if (!step && dial->choose && dial->choose(doc, field))
        return;
    struct spot place = find(panel, path);
    if (is_choice(&place))
        turn(panel, path, step);
    else if (step)
        return;
    else if (checklist_suits(place.schema))
        checklist_open_for(dial->type, field);
    else if (panel->ops->placement != PLACE_STAGE)
        field_open(&form->field, doc, path, EDITOR_LINE);
    else if (is_main_text(&place))
        text_dial_open_for(dial->type, path, field);
    else if (bundle_suits(place.schema))
        shell_open(&bundle_panel, NULL, true);
    else
        open_on_stage(panel, path);
}

static void clear(struct panel *panel, int unused)
{
    AUTO_FREE char *path = dial_document(panel) ? dial_path(panel, current_field(panel)) : NULL;
    if (path)
        set(panel, path, NULL);
}

void form_open(struct panel *panel, const void *field)
{
    struct form *form = panel->state;
    for (size_t i = 0; field && i < form_field_count(panel); i++) {
        if (text_same(shape_of(panel).fields[i], field)) {
            form->list.cursor = i;
            change(panel, 0);
        }
    }
}

void form_close(struct panel *panel)
{
    field_close(&((struct form *)panel->state)->field);
}

struct editor *form_editor(struct panel *panel)
{
    struct form *form = panel->state;
    /* The selection may move while another panel has focus. */
    AUTO_FREE char *path = dial_document(panel) ? dial_path(panel, current_field(panel)) : NULL;
    if (form->field.doc != dial_document(panel) || !text_same(form->field.path, path) ||
        form->field.schema != shape_of(panel).schema)
        field_close(&form->field);
    return field_editor(&form->field);
}

void form_edited(struct panel *panel)
{
    field_edited(&((struct form *)panel->state)->field);
}

static bool typing(struct panel *panel)
{
    return form_editor(panel);
}

static bool browsing(struct panel *panel)
{
    return !((struct form *)panel->state)->idle && !typing(panel);
}

static bool typing_yaml(struct panel *panel)
{
    return typing(panel) && form_editor(panel)->mode == EDITOR_DOCUMENT;
}

static bool typing_line(struct panel *panel)
{
    return typing(panel) && !typing_yaml(panel);
}

static void abandon_if_sure(void *form, int option)
{
    if (option == 1)
        field_close(&((struct form *)form)->field);
}

static const char *leave_hint(struct panel *panel)
{
    return typing_yaml(panel) ? "done" : NULL;
}

static void stop_typing(struct panel *panel, int abandon)
{
    struct form *form = panel->state;
    if (*form->field.problem.text && typing_yaml(panel))
        dialog_choose(&(struct choice_dialog){"This YAML is not in the draft",
                                              form->field.problem.text,
                                              .options = {{"k", "Keep editing"}, {"d", "Drop it"}},
                                              .done = abandon_if_sure, .context = form});
    else if (abandon || !*form->field.problem.text)
        field_close(&form->field);
}

static void move(struct panel *panel, int step)
{
    struct form *form = panel->state;
    size_t count = form_field_count(panel);
    form->list.cursor = (form->list.cursor + (step < 0 ? count - 1 : 1)) % count;
}

const struct command form_commands[] = {
    {"form.change", "enter space", "Change this field", change, "change", .when = browsing},
    {"form.done", "enter", "Finish typing", stop_typing, "done", .when = typing_line,
     .unlisted = true},
    {"form.leave", "esc", "Stop typing", stop_typing, .value = 1, .hint_now = leave_hint,
     .when = typing, .unlisted = true},
    {"form.down", "j down", "Next field", move, "field", 1, "↑↓", .when = browsing,
     .unlisted = true},
    {"form.up", "k up", "Previous field", move, .value = -1, .when = browsing, .unlisted = true},
    {"form.right", "l right", "Next choice", change, .value = 1, .when = browsing,
     .unlisted = true},
    {"form.left", "h left", "Previous choice", change, .value = -1, .when = browsing,
     .unlisted = true},
    {"form.clear", "backspace", "Empty this field", clear, .when = browsing},
    {0},
};

static void describe_value(struct buf *out, const struct spot *place)
{
    if (text_same(json_text(place->schema, "type"), "boolean"))
        buf_put(out, cJSON_IsTrue(place->value) ? "yes" : "no");
    else if (checklist_suits(place->schema))
        marks_value(out, place->value);
    else if (bundle_suits(place->schema))
        JSON_EACH (file, place->value)
            buf_join(out, ", ", json_text(file, "path"));
    else if (is_main_text(place) && place->value)
        buf_add(out, place->value->valuestring, text_fit(place->value->valuestring, MOST_BYTES));
    else
        field_spell(out, place->schema, place->value);
    buf_cut(out, text_fit(buf_text(out), MOST_BYTES));
}

/* YAML needs the whole width, so it is edited under its label. */
static bool is_underneath(struct panel *panel, size_t row)
{
    return row == ((struct form *)panel->state)->list.cursor && typing_yaml(panel);
}

static int row_height(struct panel *panel, size_t row, int width)
{
    struct form *form = panel->state;
    if (is_underneath(panel, row)) {
        int rows = editor_height(&form->field.editor, width - 2, MOST_YAML_ROWS);
        return 1 + MAX(rows, MOST_ROWS);
    }
    if (row == form->list.cursor && form_editor(panel))
        return editor_height(&form->field.editor, width - label_columns(panel), MOST_ROWS);
    AUTO_FREE char *path = dial_path(panel, shape_of(panel).fields[row]);
    struct spot place = find(panel, path);
    AUTO_BUF struct buf value = {0};
    describe_value(&value, &place);
    int rows = wrap_height(buf_text(&value), width - label_columns(panel));
    return CLAMP(rows, 1, MOST_ROWS);
}

static void find_remark(struct panel *panel, struct styled *remark)
{
    const struct form *form = panel->state;
    struct doc *doc = dial_document(panel);
    AUTO_FREE char *path = dial_path(panel, current_field(panel));
    if (*form->field.problem.text)
        styled_format(remark, STYLE_DANGER, "✗ %s", form->field.problem.text);
    else if (dial_of(panel)->remark)
        dial_of(panel)->remark(remark, doc, current_field(panel));
    if (!remark->text.length)
        styled_put(remark, STYLE_MUTED, json_text_or(find(panel, path).schema, "description", ""));
}

static int remark_height(const struct styled *remark, int width)
{
    int rows = wrap_height(buf_text(&remark->text), width);
    return MAX(rows, REMARK_ROWS);
}

int form_height(struct panel *panel, int width)
{
    if (!dial_document(panel))
        return 1;
    AUTO_STYLED struct styled remark = {0};
    find_remark(panel, &remark);
    int height = 1 + remark_height(&remark, width);
    for (size_t row = 0; row < form_field_count(panel); row++)
        height += row_height(panel, row, width);
    return height;
}

static void draw_row(struct panel *panel, size_t row, struct canvas canvas)
{
    struct form *form = panel->state;
    struct doc *doc = dial_document(panel);
    const char *field = shape_of(panel).fields[row];
    AUTO_FREE char *path = dial_path(panel, field);
    bool current = row == form->list.cursor;
    bool marked = current && panel->focused && !form->idle;
    struct pen pen =
        pen_at(is_underneath(panel, row) ? canvas_take_top(&canvas, 1)
                                         : canvas_take_left(&canvas, label_columns(panel)),
               0, 0);
    if (marked)
        pen_put(&pen, STYLE_FOCUS, "▸ ");
    else
        marks_put(&pen, doc, path);
    pen_put(&pen, marked ? STYLE_STRONG : STYLE_MUTED, title_of(panel, field));
    if (is_underneath(panel, row)) {
        pen_right(&pen, STYLE_MUTED, "YAML");
        canvas_fill(canvas_take_left(&canvas, 1), STYLE_FRAME, U'│');
        canvas_take_left(&canvas, 1);
    }
    if (current && form_editor(panel)) {
        editor_draw(&form->field.editor, canvas, panel->focused);
        return;
    }
    struct spot place = find(panel, path);
    AUTO_BUF struct buf value = {0};
    describe_value(&value, &place);
    if (value.length) {
        pen_paragraph(canvas, marks_style(doc, path, STYLE_TEXT), value.data);
        return;
    }
    if (dial_of(panel)->fallback)
        dial_of(panel)->fallback(&value, doc, field);
    pen_line(canvas, 0, marks_style(doc, path, STYLE_MUTED), "%s", value.length ? value.data : "–");
}

static size_t first_row_to_end_at(struct panel *panel, size_t row, struct canvas canvas)
{
    int room = canvas.height - row_height(panel, row, canvas.width);
    while (row && (room -= row_height(panel, row - 1, canvas.width)) >= 0)
        row--;
    return row;
}

void form_draw_fields(struct panel *panel, struct canvas canvas, struct frame *frame, int top)
{
    struct form *form = panel->state;
    AUTO_STYLED struct styled remark = {0};
    find_remark(panel, &remark);
    int rows = remark_height(&remark, canvas.width);
    if (!form->idle && canvas.height > rows + 2) {
        size_t end;
        pen_paragraph(canvas_take_bottom(&canvas, rows), styled_at(&remark, 0, &end),
                      buf_text(&remark.text));
        canvas_take_bottom(&canvas, 1);
        frame_divide(frame, top + canvas.height);
    }
    size_t count = form_field_count(panel), row;
    /* Scrolls no further than it must to show the cursor's row, and never past the last row. */
    size_t least = first_row_to_end_at(panel, form->list.cursor, canvas);
    size_t most = first_row_to_end_at(panel, count - 1, canvas);
    size_t first = form->list.top = CLAMP(form->list.top, least, MIN(most, form->list.cursor));
    for (row = first; row < count && canvas.height; row++)
        draw_row(panel, row, canvas_take_top(&canvas, row_height(panel, row, canvas.width)));
    frame->scroll = (struct scroll){first, row - first, count};
}

void form_draw(struct panel *panel, struct canvas canvas)
{
    dial_label(panel);
    if (dial_document(panel))
        form_draw_fields(panel, canvas, &panel->frame, 0);
    else
        pen_line(canvas, 0, STYLE_MUTED, "Nothing is selected.");
}
