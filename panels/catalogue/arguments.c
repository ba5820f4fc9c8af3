#include "panels/catalogue/arguments.h"

#include "panels/common/field.h"
#include "panels/common/marks.h"

enum { FEWEST_LABEL_COLUMNS = 12, MOST_ROWS = 4 };

/* Servers often spell an optional value as one that may also be null. */
static const cJSON *without_null(const cJSON *schema)
{
    const cJSON *options = json_get(schema, "anyOf"), *null = json_find_by(options, "type", "null");
    return json_count(options) != 2 || !null ? schema : null->next ? null->next : options->child;
}

/* NULL when it has several, or none. */
static const char *type_of(const cJSON *schema)
{
    const cJSON *type = json_get(schema, "type"), *null = json_find(type, "null");
    if (null && json_count(type) == 2)
        type = null->next ? null->next : type->child;
    return cJSON_GetStringValue(type);
}

static void put_hint(struct argument *row, const cJSON *schema)
{
    const char *type = type_of(schema);
    buf_put(&row->hint, row->choices                              ? "not given"
                        : row->is_text                            ? "text"
                        : text_same(type, "integer")              ? "a whole number"
                        : text_same(type, "number")               ? "a number"
                        : text_same(type, "array")                ? "[one, two]"
                        : text_same(type, "object") || !row->name ? "{name: value}"
                                                                  : "YAML or JSON");
    if (json_get(row->schema, "default")) {
        buf_put(&row->hint, "; by default ");
        marks_value(&row->hint, json_get(row->schema, "default"));
    }
}

static const char *key_of(const struct argument *row)
{
    return row->name ? row->name : "";
}

static void add_row(struct arguments_form *form, const char *name, const cJSON *whole,
                    const cJSON *texts)
{
    const cJSON *schema = without_null(whole), *choices = json_get(schema, "enum");
    struct argument row = {name, whole, name && json_find(json_get(form->schema, "required"), name),
                           text_same(type_of(schema), "string"), .editor.mode = EDITOR_MESSAGE};
    if (cJSON_IsArray(choices) && json_first(choices))
        row.choices = json_copy(choices);
    else if (text_same(type_of(schema), "boolean"))
        row.choices = json_parse("[true, false]", NULL);
    put_hint(&row, schema);
    row.editor.placeholder = row.hint.data;
    editor_load(&row.editor, json_text_or(texts, key_of(&row), ""));
    VEC_PUSH(form->rows, row);
}

void arguments_open(struct arguments_form *form, cJSON *schema, const cJSON *texts)
{
    *form = (struct arguments_form){schema};
    const cJSON *named = json_get(schema, "properties");
    JSON_EACH (property, cJSON_IsObject(named) ? named : NULL)
        add_row(form, property->string, property, texts);
    const cJSON *others = json_get(schema, "additionalProperties");
    if (others ? !cJSON_IsFalse(others) : !form->rows.count)
        add_row(form, NULL, NULL, texts);
}

void arguments_close(struct arguments_form *form)
{
    VEC_EACH (row, form->rows) {
        editor_free(&row->editor);
        buf_free(&row->hint);
        cJSON_Delete(row->choices);
    }
    VEC_FREE(form->rows);
    cJSON_Delete(form->schema);
    *form = (struct arguments_form){0};
}

cJSON *arguments_texts(const struct arguments_form *form)
{
    cJSON *texts = json_object();
    VEC_EACH (row, form->rows)
        json_set_text(texts, key_of(row), editor_text(&row->editor));
    return texts;
}

/* NULL also when the schema has changed, and no longer has what was chosen. */
static const cJSON *chosen(const struct argument *row)
{
    AUTO_JSON cJSON *value = json_parse(editor_text(&row->editor), NULL);
    JSON_EACH (choice, row->choices)
        if (json_equal(choice, value))
            return choice;
    return NULL;
}

static bool read_row(const struct argument *row, cJSON *arguments, struct error *err)
{
    const char *text = editor_text(&row->editor);
    AUTO_JSON cJSON *value = NULL;
    if (row->choices)
        value = json_copy(chosen(row));
    else if (row->is_text)
        value = *text ? json_string(text) : NULL;
    else if (!(value = json_parse(text, NULL)) &&
             !field_read_yaml(text, without_null(row->schema), &value, err))
        return false;
    if (row->name) {
        json_set(arguments, row->name, json_copy(value));
        return true;
    }
    if (value && !cJSON_IsObject(value))
        return fail(err, "write them as name: value");
    JSON_EACH (member, value)
        json_set(arguments, member->string, json_copy(member));
    return true;
}

static const char *label_of(const struct argument *row)
{
    return row->name ? row->name : "(others)";
}

cJSON *arguments_read(struct arguments_form *form, struct error *err)
{
    cJSON *arguments = json_object();
    VEC_EACH (row, form->rows) {
        if (read_row(row, arguments, err))
            continue;
        error_prefix(err, "%s", label_of(row));
        form->list.cursor = (size_t)(row - form->rows.at);
        cJSON_Delete(arguments);
        return NULL;
    }
    return arguments;
}

struct argument *arguments_current(struct arguments_form *form)
{
    return form->rows.count ? &form->rows.at[form->list.cursor] : NULL;
}

void arguments_move(struct arguments_form *form, int step)
{
    size_t count = form->rows.count;
    if (count)
        form->list.cursor = (form->list.cursor + (step < 0 ? count - 1 : 1)) % count;
}

void argument_turn(struct argument *row, int step)
{
    const cJSON *at = chosen(row), *first = row->choices->child;
    /* In cJSON the first item's `prev` is the last. */
    if (step < 0)
        at = !at ? first->prev : at == first ? NULL : at->prev;
    else
        at = at ? at->next : first;
    AUTO_FREE char *text = at ? json_print(at) : xstrdup("");
    editor_load(&row->editor, text);
}

static int label_columns(const struct arguments_form *form, int width)
{
    int columns = FEWEST_LABEL_COLUMNS;
    VEC_EACH (row, form->rows)
        columns = MAX(columns, glyph_width(label_of(row)) + 5);
    return MIN(columns, width / 2);
}

static int row_height(struct argument *row, int width)
{
    return row->choices ? 1 : editor_height(&row->editor, width, MOST_ROWS);
}

int arguments_height(struct arguments_form *form, int width)
{
    int height = 0;
    width -= label_columns(form, width);
    VEC_EACH (row, form->rows)
        height += row_height(row, width);
    return height;
}

static void draw_row(struct argument *row, struct canvas canvas, int labels, bool marked)
{
    struct pen pen = pen_at(canvas_take_left(&canvas, labels), 0, 0);
    pen_put(&pen, STYLE_FOCUS, marked ? "▸ " : "  ");
    pen_put(&pen, marked ? STYLE_STRONG : STYLE_MUTED, label_of(row));
    pen_put(&pen, STYLE_WARNING, row->required ? "*" : "");
    if (!row->choices) {
        editor_draw(&row->editor, canvas, marked);
        return;
    }
    AUTO_BUF struct buf value = {0};
    marks_value(&value, chosen(row));
    pen_line(canvas, 0, chosen(row) ? STYLE_TEXT : STYLE_MUTED, "‹ %s ›",
             chosen(row) ? buf_text(&value) : row->hint.data);
}

struct scroll arguments_draw(struct arguments_form *form, struct canvas canvas, bool focused)
{
    int labels = label_columns(form, canvas.width), width = canvas.width - labels;
    struct list *list = &form->list;
    size_t least = list->cursor, at;
    int room = form->rows.count ? canvas.height - row_height(&form->rows.at[least], width) : 0;
    while (least && (room -= row_height(&form->rows.at[least - 1], width)) >= 0)
        least--;
    bool all_fit = arguments_height(form, canvas.width) <= canvas.height;
    list->top = all_fit ? 0 : CLAMP(list->top, least, list->cursor);
    for (at = list->top; at < form->rows.count && canvas.height; at++) {
        struct argument *row = &form->rows.at[at];
        draw_row(row, canvas_take_top(&canvas, row_height(row, width)), labels,
                 focused && at == list->cursor);
    }
    return (struct scroll){list->top, at - list->top, form->rows.count};
}
