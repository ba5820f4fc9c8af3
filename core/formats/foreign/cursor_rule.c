/* Cursor's .mdc files, and the older .cursorrules. */
#include "core/base/text.h"
#include "core/formats/foreign/rule_file.h"

static enum fit fits(const struct format *format, const char *path, const char *text)
{
    if (format_has_suffix(path, ".mdc") || format_has_suffix(path, ".cursorrules") ||
        (strstr(path, "/.cursor/rules/") && format_has_suffix(path, ".md")))
        return FIT_PLACE;
    return rule_file_fits_key(text, "alwaysApply") ? FIT_CONTENT
                                                   : rule_file_fits_key(text, "globs");
}

/* Cursor writes its patterns bare and parted by commas, which is seldom valid YAML. */
static void write_front(struct buf *out, cJSON *keys, const cJSON *patterns)
{
    if (patterns || !json_get(keys, "alwaysApply"))
        json_set_bool(keys, "alwaysApply", !patterns);
    AUTO_BUF struct buf line = {0};
    json_join(&line, patterns, ",");
    bool bare = patterns && !strpbrk(buf_text(&line), "\n#\"'") && !strchr("[{", *buf_text(&line));
    if (patterns)
        json_set(keys, "globs", bare ? NULL : json_copy(patterns));
    front_write(out, keys, "");
    if (bare) {
        buf_cut(out, out->length - strlen("---\n"));
        buf_format(out, "globs: %s\n---\n", line.data);
    }
}

const struct format cursor_rule_format = {
    "cursor-rule",
    fits,
    rule_file_read,
    rule_file_write,
    .expresses = " description applies_to ",
    .file_name = ".cursor/rules/%s.mdc",
    .pure = true,
    .traits = &(const struct rule_file){"globs", write_front},
};
