/* Our own YAML, as a format. */
#include "core/base/text.h"
#include "core/formats/format.h"
#include "core/formats/yaml.h"

/* For a file with a slip in it: a key at the start of a line, or of a document in braces. */
static bool seems_typed(const char *text)
{
    for (const struct doctype *type = doctypes; type->name; type++) {
        AUTO_FREE char *pair = xformat("type: %s", type->name);
        for (const char *at = text; (at = strstr(at, pair)); at++) {
            const char *start = at - (at > text && at[-1] == '{');
            if ((start == text || start[-1] == '\n') && strchr("\n ,}", at[strlen(pair)]))
                return true;
        }
    }
    return false;
}

static bool declares_a_type(const char *text)
{
    if (!strstr(text, "type"))
        return false;
    struct error err;
    AUTO_JSON cJSON *trees = yaml_read(text, strlen(text), &err);
    JSON_EACH (tree, trees)
        if (json_text(tree, "type") && doctype_find(json_text(tree, "type"), NULL))
            return true;
    return !trees && seems_typed(text);
}

static enum fit fits(const char *path, const char *text)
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
    while (trees->child)
        json_push(intake->documents, cJSON_DetachItemViaPointer(trees, trees->child));
    return true;
}

static void write_own(struct outlet *outlet)
{
    yaml_write(&outlet->text, outlet->body);
}

const struct format yaml_format = {"yaml",     fits, read_own, write_own, .file_name = "%s.yaml",
                                   .own = true};
