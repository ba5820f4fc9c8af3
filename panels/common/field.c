#include "panels/common/field.h"

#include "core/base/words.h"
#include "core/docs/patch.h"
#include "core/docs/path.h"
#include "core/formats/yaml.h"
#include "panels/common/marks.h"

static struct spot place_of(const struct field *field)
{
    return path_find(field->schema, draft_body(field->doc), field->path);
}

static bool is_type(const cJSON *schema, const char *type)
{
    return text_same(json_text(schema, "type"), type);
}

static bool is_words(const cJSON *schema)
{
    return is_type(schema, "array") && is_type(json_get(schema, "items"), "string");
}

static bool is_nested(const cJSON *schema)
{
    return is_type(schema, "object") || (is_type(schema, "array") && !is_words(schema)) ||
           (schema && !json_get(schema, "type"));
}

void field_spell(struct buf *out, const cJSON *schema, const cJSON *value)
{
    if (is_words(schema)) {
        words_join(out, value);
    } else if (!is_nested(schema)) {
        marks_value(out, value);
    } else if (json_first(value) || (value && !json_get(schema, "type"))) {
        yaml_write(out, value);
        /* A last line end means something only to a block of text. */
        if (!strchr(out->data, '|'))
            buf_cut(out, out->length - 1);
    }
}

/* Notes the draft's value as the one to fall back on, and gives its text. */
static char *read_value(struct field *field)
{
    cJSON_Delete(field->original);
    field->original = json_copy(place_of(field).value);
    field->version = field->doc->version;
    struct buf text = {0};
    field_spell(&text, place_of(field).schema, field->original);
    return buf_take(&text);
}

static void open_with(struct field *field, struct doc *doc, const cJSON *schema, const char *path,
                      enum editor_mode mode)
{
    field_close(field);
    *field = (struct field){doc, xstrdup(path), .editor.mode = mode, .schema = schema};
    AUTO_FREE char *text = read_value(field);
    if (is_nested(place_of(field).schema))
        field->editor.mode = EDITOR_DOCUMENT;
    else if (mode == EDITOR_LINE && strchr(text, '\n'))
        field->editor.mode = EDITOR_MESSAGE;
    editor_load(&field->editor, text);
}

void field_open(struct field *field, struct doc *doc, const char *path, enum editor_mode mode)
{
    open_with(field, doc, doctype_schema(doc->type), path, mode);
}

void field_open_thorough(struct field *field, struct doc *doc, const cJSON *schema,
                         const char *path)
{
    open_with(field, doc, schema, path, EDITOR_LINE);
    field->base = json_copy(draft_body(doc));
}

void field_close(struct field *field)
{
    if (!field->doc)
        return;
    draft_stop_typing(field->doc);
    editor_free(&field->editor);
    cJSON_Delete(field->original);
    cJSON_Delete(field->base);
    xreplace(&field->path, NULL);
    *field = (struct field){0};
}

bool field_read_yaml(const char *text, const cJSON *schema, cJSON **value, struct error *err)
{
    AUTO_JSON cJSON *trees = yaml_read(text, strlen(text), err);
    if (!trees) {
        AUTO_FREE char *reason = xstrdup(err->text);
        return fail(err, "line %s", reason);
    }
    if (json_count(trees) > 1)
        return fail(err, "one value goes here; take out the ---");
    *value = cJSON_DetachItemFromArray(trees, 0);
    if (*value)
        yaml_type(*value, schema);
    return true;
}

/* What the text stands for: the same as if it were typed into a YAML file. */
static bool read_typed(const struct field *field, cJSON **value, struct error *err)
{
    const cJSON *schema = place_of(field).schema;
    const char *text = editor_text(&field->editor);
    if (is_words(schema))
        return (*value = words_split(text, err));
    if (is_nested(schema))
        return field_read_yaml(text, schema, value, err);
    *value = json_string(text);
    yaml_type(*value, schema);
    return true;
}

/* As one run of typing, unless more than the field's own part of the document changed. */
static bool put_whole(const struct field *field, const cJSON *body, struct error *err)
{
    AUTO_FREE char *part = xstrndup(field->path, strcspn(field->path, "/"));
    AUTO_JSON cJSON *rest = sketch_of(body);
    json_set(rest, part, json_copy(json_get(draft_body(field->doc), part)));
    return json_equal(rest, draft_body(field->doc))
               ? draft_type(field->doc, part, json_copy(json_get(body, part)), err)
               : draft_replace(field->doc, json_copy(body), BY_OPERATOR, err);
}

/* From the base, so that what was derived from half of the text does not outlast it. */
static bool put_typed(const struct field *field, const cJSON *value, struct error *err)
{
    if (!field->base)
        return draft_type(field->doc, field->path, json_copy(value), err);
    AUTO_JSON cJSON *body = json_copy(field->base);
    struct spot place = path_find(field->schema, body, field->path);
    path_set(&place, json_copy(value));
    return doctype_accept(field->doc->type, body, NULL, err) && put_whole(field, body, err);
}

/* Takes in changes made elsewhere. */
static void follow(struct field *field)
{
    if (!field->doc || field->version == field->doc->version)
        return;
    if (!place_of(field).parent) {
        field_close(field);
        return;
    }
    field->version = field->doc->version;
    if (field->base) {
        cJSON_Delete(field->base);
        field->base = json_copy(draft_body(field->doc));
    }
    AUTO_JSON cJSON *typed = NULL;
    read_typed(field, &typed, &(struct error){0});
    if (json_equal(place_of(field).value, *field->problem.text ? field->original : typed))
        return;
    AUTO_FREE char *text = read_value(field);
    editor_set(&field->editor, text);
    *field->problem.text = '\0';
}

struct editor *field_editor(struct field *field)
{
    follow(field);
    return field->doc ? &field->editor : NULL;
}

void field_edited(struct field *field)
{
    *field->problem.text = '\0';
    AUTO_JSON cJSON *typed = NULL;
    /* Half of a refused value must not stay behind: "25" passes through "2". */
    if (!read_typed(field, &typed, &field->problem) || !put_typed(field, typed, &field->problem))
        put_typed(field, field->original, NULL);
    field->version = field->doc->version;
}
