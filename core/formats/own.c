/* Our own YAML, as a format. */
#include "core/base/text.h"
#include "core/formats/format.h"
#include "core/formats/yaml.h"

/* A key at the start of a line, or of a document written in braces. */
static bool declares_a_type(const char *text)
{
    for (const char *at = text; (at = strstr(at, "type")); at++) {
        const char *before = at - (at > text && strchr("\"'", at[-1]));
        bool leads = before == text || strchr("\n{", before[-1]);
        const char *value = at + strlen("type");
        value += strspn(value, "\"' ");
        if (!leads || *value != ':')
            continue;
        value += 1 + strspn(value + 1, "\"' ");
        AUTO_FREE char *word = xstrndup(value, strspn(value, "abcdefghijklmnopqrstuvwxyz"));
        if (doctype_find(word, NULL))
            return true;
    }
    return false;
}

static enum fit fits(const char *path, const char *text)
{
    bool named = format_has_suffix(path, ".yaml") || format_has_suffix(path, ".yml");
    if (!text)
        return named ? FIT_PLACE : FIT_NO;
    if (declares_a_type(text) && !format_has_suffix(path, ".md") &&
        !format_has_suffix(path, ".mdc"))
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
