/* Measuring and drawing a form: a label and a value for each field, and a remark under them. */
#include "panels/common/bundle.h"
#include "panels/common/form.h"
#include "panels/common/marks.h"
#include "tui/text/wrap.h"

enum { FEWEST_LABEL_COLUMNS = 15, MOST_ROWS = 4, MOST_YAML_ROWS = 12, REMARK_ROWS = 2 };
/* More of a value than its rows can show on any screen. */
enum { MOST_BYTES = 4096 };

/* A form that has one name several times tells them apart by their titles. */
static const char *title_of(const struct panel *panel, const char *field)
{
    struct doc *doc = dial_of(panel)->shape ? dial_document(panel) : NULL;
    const cJSON *schema =
        doc ? path_find(form_shape(panel).schema, draft_body(doc), field).schema : NULL;
    return json_text_or(schema, "title", form_label(field));
}

static int label_columns(const struct panel *panel)
{
    /* Lists of fields are kept for good, and each row of a long form asks. */
    static const char *const *measured;
    static size_t columns;
    if (measured == form_shape(panel).fields)
        return (int)columns;
    measured = form_shape(panel).fields;
    columns = FEWEST_LABEL_COLUMNS;
    for (const char *const *field = measured; *field; field++)
        columns = MAX(columns, strlen(title_of(panel, *field)) + 3);
    return (int)columns;
}

static void describe_value(struct buf *out, const struct spot *place)
{
    if (text_same(json_text(place->schema, "type"), "boolean"))
        buf_put(out, cJSON_IsTrue(place->value) ? "yes" : "no");
    else if (checklist_suits(place->schema))
        marks_value(out, place->value);
    else if (bundle_suits(place->schema))
        JSON_EACH (file, place->value)
            buf_join(out, ", ", json_text(file, "path"));
    else if (form_is_main_text(place) && place->value)
        buf_add(out, place->value->valuestring, text_fit(place->value->valuestring, MOST_BYTES));
    else
        field_spell(out, place->schema, place->value);
    buf_cut(out, text_fit(buf_text(out), MOST_BYTES));
}

/* YAML needs the whole width, so it is edited under its label. */
static bool is_underneath(struct panel *panel, size_t row)
{
    return row == ((struct form *)panel->state)->list.cursor && form_typing_yaml(panel);
}

/* A value that is not being typed takes at most `most` rows. */
static int row_height(struct panel *panel, size_t row, int width, int most)
{
    struct form *form = panel->state;
    if (is_underneath(panel, row)) {
        int rows = editor_height(&form->field.editor, width - 2, MOST_YAML_ROWS);
        return 1 + MAX(rows, MOST_ROWS);
    }
    if (row == form->list.cursor && form_editor(panel))
        return editor_height(&form->field.editor, width - label_columns(panel), MOST_ROWS);
    AUTO_FREE char *path = dial_path(panel, form_shape(panel).fields[row]);
    struct spot place = form_find(panel, path);
    AUTO_BUF struct buf value = {0};
    describe_value(&value, &place);
    int rows = wrap_height(buf_text(&value), width - label_columns(panel));
    return CLAMP(rows, 1, most);
}

static void find_remark(struct panel *panel, struct styled *remark)
{
    const struct form *form = panel->state;
    struct doc *doc = dial_document(panel);
    AUTO_FREE char *path = dial_path(panel, form_current(panel));
    if (*form->field.problem.text)
        styled_format(remark, STYLE_DANGER, "✗ %s", form->field.problem.text);
    else if (dial_of(panel)->remark)
        dial_of(panel)->remark(remark, doc, form_current(panel));
    if (!remark->text.length)
        styled_put(remark, STYLE_MUTED,
                   json_text_or(form_find(panel, path).schema, "description", ""));
}

static int remark_height(const struct styled *remark, int width)
{
    int rows = wrap_height(buf_text(&remark->text), width);
    return MAX(rows, REMARK_ROWS);
}

static int rows_height(struct panel *panel, int width, int most)
{
    int height = 0;
    for (size_t row = 0, count = form_field_count(panel); row < count; row++)
        height += row_height(panel, row, width, most);
    return height;
}

/* Long values share the rows that are spare. */
static int most_rows(struct panel *panel, struct canvas canvas)
{
    bool roomy = (int)form_field_count(panel) + MOST_ROWS < canvas.height;
    for (int most = canvas.height; roomy && most > MOST_ROWS; most = most * 2 / 3)
        if (rows_height(panel, canvas.width, most) <= canvas.height)
            return most;
    return MOST_ROWS;
}

int form_height(struct panel *panel, int width)
{
    if (!dial_document(panel))
        return 1;
    AUTO_STYLED struct styled remark = {0};
    find_remark(panel, &remark);
    return 1 + remark_height(&remark, width) + rows_height(panel, width, MOST_ROWS);
}

static void draw_row(struct panel *panel, size_t row, struct canvas canvas)
{
    struct form *form = panel->state;
    struct doc *doc = dial_document(panel);
    const char *field = form_shape(panel).fields[row];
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
    struct spot place = form_find(panel, path);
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
    int room = canvas.height - row_height(panel, row, canvas.width, MOST_ROWS);
    while (row && (room -= row_height(panel, row - 1, canvas.width, MOST_ROWS)) >= 0)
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
    int tallest = most_rows(panel, canvas);
    for (row = first; row < count && canvas.height; row++)
        draw_row(panel, row,
                 canvas_take_top(&canvas, row_height(panel, row, canvas.width, tallest)));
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
