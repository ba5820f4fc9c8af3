/* GitHub Copilot's copilot-instructions.md and NAME.instructions.md. */
#include "core/base/filepath.h"
#include "core/base/text.h"
#include "core/formats/foreign/rule_file.h"

#define ENDING ".instructions.md"

static enum fit fits(const struct format *format, const char *path, const char *text)
{
    return format_has_suffix(path, ENDING) || format_has_suffix(path, "copilot-instructions.md")
               ? FIT_PLACE
               : rule_file_fits_key(text, "applyTo");
}

/* Without applyTo, Copilot would never load it unasked. */
static void write_front(struct buf *out, cJSON *keys, const cJSON *patterns)
{
    AUTO_BUF struct buf joined = {0};
    json_join(&joined, patterns, ",");
    if (patterns || !json_get(keys, "applyTo"))
        json_set_text(keys, "applyTo", patterns ? buf_text(&joined) : "**");
    front_write(out, keys, "");
}

static size_t stem(const char *path)
{
    const char *base = filepath_name(path);
    if (text_same(base, "copilot-instructions.md"))
        return 0;
    return format_has_suffix(base, ENDING) ? strlen(base) - strlen(ENDING) : strcspn(base, ".");
}

const struct format copilot_instructions_format = {
    "copilot-instructions",
    fits,
    rule_file_read,
    rule_file_write,
    .expresses = " description applies_to ",
    .file_name = ".github/instructions/%s" ENDING,
    .pure = true,
    .traits = &(const struct rule_file){"applyTo", write_front, stem},
};
