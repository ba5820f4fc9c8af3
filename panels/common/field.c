#include "panels/common/field.h"

#include "core/docs/path.h"
#include "core/formats/yaml.h"
#include "panels/common/marks.h"

static struct place place_of(const struct field *field)
{
    return path_find(doctype_schema(field->doc->type), draft_body(field->doc), field->path);
}

/* Notes the draft's value as the one to fall back on, and gives its text. */
static char *read_value(struct field *field)
{
    cJSON_Delete(field->original);
    field->original = json_copy(place_of(field).value);
    field->version = field->doc->version;
    struct buf text = {0};
    marks_value(&text, field->original);
    return buf_take(&text);
}

void field_open(struct field *field, struct doc *doc, const char *path, enum editor_mode mode)
{
    field_close(field);
    *field = (struct field){doc, xstrdup(path), .editor.mode = mode};
    AUTO_FREE char *text = read_value(field);
    if (mode == EDITOR_LINE && strchr(text, '\n'))
        field->editor.mode = EDITOR_MESSAGE;
    editor_load(&field->editor, text);
}

void field_close(struct field *field)
{
    if (!field->doc)
        return;
    draft_stop_typing(field->doc);
    editor_free(&field->editor);
    cJSON_Delete(field->original);
    xreplace(&field->path, NULL);
    *field = (struct field){0};
}

/* What the text stands for: the same as if it were typed into a YAML file. */
static cJSON *typed_value(const struct field *field)
{
    const cJSON *schema = place_of(field).schema;
    cJSON *value = json_string(editor_text(&field->editor));
    yaml_type(value, schema);
    return value;
}

bool field_follow(struct field *field)
{
    if (!field->doc || field->version == field->doc->version)
        return false;
    if (!place_of(field).parent) {
        field_close(field);
        return true;
    }
    field->version = field->doc->version;
    AUTO_JSON cJSON *typed = typed_value(field);
    if (json_equal(place_of(field).value, *field->problem.text ? field->original : typed))
        return true;
    AUTO_FREE char *text = read_value(field);
    editor_set(&field->editor, text);
    *field->problem.text = '\0';
    return true;
}

struct editor *field_editor(struct field *field)
{
    field_follow(field);
    return field->doc ? &field->editor : NULL;
}

void field_edited(struct field *field)
{
    *field->problem.text = '\0';
    /* Half of a refused value must not stay behind: "25" passes through "2". */
    if (!draft_type(field->doc, field->path, typed_value(field), &field->problem))
        draft_type(field->doc, field->path, json_copy(field->original), NULL);
    field->version = field->doc->version;
}
