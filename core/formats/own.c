/* Our own YAML, as a format. */
#include "core/base/text.h"
#include "core/formats/format.h"
#include "core/formats/yaml.h"

/* A key at the start of a line, or of a document in braces, after any of `indent`. */
static bool opens_a_line(const char *text, const char *key, const char *indent)
{
    for (const char *at = text; (at = strstr(at, key)); at++) {
        const char *start = at - (at > text && at[-1] == '{'), *value = at + strlen(key);
        while (start > text && strchr(indent, start[-1]))
            start--;
        value += strspn(value, " \"");
        AUTO_FREE char *name = xstrndup(value, strcspn(value, "\n ,}\""));
        if ((start == text || start[-1] == '\n') && doctype_find(name, NULL))
            return true;
    }
    return false;
}

/* The first test spares most files a second parse, and passes one that has a slip in it. */
static bool declares_a_type(const char *text)
{
    if (opens_a_line(text, "type: ", "") || opens_a_line(text, "\"type\":", ""))
        return true;
    struct error err;
    AUTO_JSON cJSON *trees = strstr(text, "type") ? yaml_read(text, strlen(text), &err) : NULL;
    JSON_EACH (tree, trees) {
        const char *type = json_text(cJSON_IsArray(tree) ? tree->child : tree, "type");
        if (type && doctype_find(type, NULL))
            return true;
    }
    return !trees && opens_a_line(text, "\"type\":", " \t");
}

static enum fit fits(const struct format *format, const char *path, const char *text)
{
    bool named = format_has_suffix(path, ".yaml") || format_has_suffix(path, ".yml");
    if (!text)
        return named ? FIT_PLACE : FIT_NO;
    if (!format_has_suffix(path, ".md") && !format_has_suffix(path, ".mdc") &&
        declares_a_type(text))
        return named ? FIT_PLACE : FIT_CONTENT;
    return named || !*path ? FIT_PERHAPS : FIT_NO;
}

/* From the bytes, since libyaml also reads UTF-16 and has its own words for what is not text. */
static bool read_own(struct intake *intake, struct error *err)
{
    AUTO_JSON cJSON *trees = yaml_read(buf_text(intake->bytes), intake->bytes->length, err);
    if (!json_first(trees))
        return trees && fail(err, "1: there is no document in this file");
    JSON_EACH (tree, trees)
        if (cJSON_IsArray(tree) && json_text(tree->child, "type"))
            return fail(err,
                        "%d: this is a list of documents; put a line of --- between them instead",
                        yaml_line(tree));
    while (trees->child)
        json_push(intake->documents, cJSON_DetachItemViaPointer(trees, trees->child));
    return true;
}

static void write_own(struct outlet *outlet)
{
    AUTO_FREE char *json = outlet->as_json ? json_pretty(outlet->body) : NULL;
    if (json)
        buf_format(&outlet->text, "%s\n", json);
    else
        yaml_write(&outlet->text, outlet->body);
}

const struct format yaml_format = {
    "yaml", fits, read_own, write_own, .file_name = "%s.yaml", .own = true, .pure = true};
