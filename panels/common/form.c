#include "core/docs/path.h"
#include "panels/common/dial.h"
#include "panels/common/marks.h"
#include "tui/shell/shell.h"
#include "tui/text/wrap.h"

enum { LABEL_COLUMNS = 15, MOST_ROWS = 4, REMARK_ROWS = 2 };

static size_t field_count(const struct panel *panel)
{
    size_t count = 0;
    while (dial_of(panel)->fields[count])
        count++;
    return count;
}

static const char *current_field(const struct panel *panel)
{
    return dial_of(panel)->fields[((const struct form *)panel->state)->list.cursor];
}

static struct place find(struct doc *doc, const char *path)
{
    return path_find(doctype_schema(doc->type), draft_body(doc), path);
}

static cJSON *next_choice(const struct place *place, int step)
{
    const cJSON *choices = json_get(place->schema, "enum");
    if (!choices)
        return cJSON_CreateBool(!cJSON_IsTrue(place->value));
    const cJSON *now = json_find(choices, cJSON_GetStringValue(place->value));
    /* In cJSON the first item's `prev` is the last. */
    const cJSON *next = !now ? NULL : step < 0 ? now->prev : now->next;
    return json_copy(next ? next : choices->child);
}

/* `step` is 0 for Enter, and otherwise the way to turn a choice. */
static void change(struct panel *panel, int step)
{
    struct form *form = panel->state;
    struct doc *doc = dial_document(panel);
    if (!doc ||
        (!step && dial_of(panel)->choose && dial_of(panel)->choose(doc, current_field(panel))))
        return;
    AUTO_FREE char *path = dial_path(panel, current_field(panel));
    struct place place = find(doc, path);
    struct error err;
    if (json_get(place.schema, "enum") || text_same(json_text(place.schema, "type"), "boolean")) {
        if (!draft_set(doc, path, next_choice(&place, step), BY_OPERATOR, &err))
            shell_toast(TOAST_ERROR, "%s", err.text);
    } else if (!step) {
        field_open(&form->field, doc, path, EDITOR_LINE);
    }
}

void form_open(struct panel *panel, const void *field)
{
    struct form *form = panel->state;
    for (size_t i = 0; field && i < field_count(panel); i++) {
        if (text_same(dial_of(panel)->fields[i], field)) {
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
    if (form->field.doc != dial_document(panel) || !text_same(form->field.path, path))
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
    return !typing(panel);
}

static void stop_typing(struct panel *panel, int abandon)
{
    struct form *form = panel->state;
    if (abandon || !*form->field.problem.text)
        field_close(&form->field);
}

static void move(struct panel *panel, int step)
{
    struct form *form = panel->state;
    size_t count = field_count(panel);
    form->list.cursor = (form->list.cursor + (step < 0 ? count - 1 : 1)) % count;
}

const struct command form_commands[] = {
    {"form.change", "enter space", "Change this field", change, "change", .when = browsing},
    {"form.done", "enter", "Finish typing", stop_typing, "done", .when = typing, .unlisted = true},
    {"form.leave", "esc", "Stop typing", stop_typing, .value = 1, .when = typing, .unlisted = true},
    {"form.down", "j down", "Next field", move, "field", 1, "↑↓", .when = browsing,
     .unlisted = true},
    {"form.up", "k up", "Previous field", move, .value = -1, .when = browsing, .unlisted = true},
    {"form.right", "l right", "Next choice", change, .value = 1, .when = browsing,
     .unlisted = true},
    {"form.left", "h left", "Previous choice", change, .value = -1, .when = browsing,
     .unlisted = true},
    {0},
};

static void describe_value(struct buf *out, const struct place *place)
{
    if (text_same(json_text(place->schema, "type"), "boolean"))
        buf_put(out, cJSON_IsTrue(place->value) ? "yes" : "no");
    else
        marks_value(out, place->value);
}

static int row_height(struct panel *panel, size_t row, int width)
{
    struct form *form = panel->state;
    if (row == form->list.cursor && form_editor(panel))
        return editor_height(&form->field.editor, width - LABEL_COLUMNS, MOST_ROWS);
    AUTO_FREE char *path = dial_path(panel, dial_of(panel)->fields[row]);
    struct place place = find(dial_document(panel), path);
    AUTO_BUF struct buf value = {0};
    describe_value(&value, &place);
    int rows = wrap_height(buf_text(&value), width - LABEL_COLUMNS);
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
        styled_put(remark, STYLE_MUTED, json_text_or(find(doc, path).schema, "description", ""));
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
    for (size_t row = 0; row < field_count(panel); row++)
        height += row_height(panel, row, width);
    return height;
}

static void draw_row(struct panel *panel, size_t row, struct canvas canvas)
{
    struct form *form = panel->state;
    struct doc *doc = dial_document(panel);
    const char *field = dial_of(panel)->fields[row];
    AUTO_FREE char *path = dial_path(panel, field);
    bool current = row == form->list.cursor;
    struct pen pen = pen_at(canvas_take_left(&canvas, LABEL_COLUMNS), 0, 0);
    if (current && panel->focused)
        pen_put(&pen, STYLE_FOCUS, "▸ ");
    else
        marks_put(&pen, doc, path);
    pen_put(&pen, current && panel->focused ? STYLE_STRONG : STYLE_MUTED, field);
    if (current && form_editor(panel)) {
        editor_draw(&form->field.editor, canvas, panel->focused);
        return;
    }
    struct place place = find(doc, path);
    AUTO_BUF struct buf value = {0};
    describe_value(&value, &place);
    if (value.length)
        pen_paragraph(canvas, marks_style(doc, path, STYLE_TEXT), value.data);
    else
        pen_line(canvas, 0, marks_style(doc, path, STYLE_MUTED), "–");
}

void form_draw(struct panel *panel, struct canvas canvas)
{
    const struct form *form = panel->state;
    dial_label(panel);
    if (!dial_document(panel)) {
        pen_line(canvas, 0, STYLE_MUTED, "Nothing is selected.");
        return;
    }
    AUTO_STYLED struct styled remark = {0};
    find_remark(panel, &remark);
    int rows = remark_height(&remark, canvas.width);
    if (canvas.height > rows + 2) {
        size_t end;
        pen_paragraph(canvas_take_bottom(&canvas, rows), styled_at(&remark, 0, &end),
                      buf_text(&remark.text));
        canvas_take_bottom(&canvas, 1);
        frame_divide(&panel->frame, canvas.height);
    }
    int y = canvas.height;
    for (size_t row = 0; row <= form->list.cursor; row++)
        y -= row_height(panel, row, canvas.width);
    y = MIN(y, 0);
    for (size_t row = 0; row < field_count(panel); row++) {
        int height = row_height(panel, row, canvas.width);
        draw_row(panel, row, canvas_part(canvas, (struct rect){0, y, canvas.width, height}));
        y += height;
    }
}
