/* GitHub Copilot's copilot-instructions.md and NAME.instructions.md. */
#include "core/base/text.h"
#include "core/formats/foreign/rule_file.h"

#define ENDING ".instructions.md"

static enum fit fits(const char *path, const char *text)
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

static const struct rule_file file = {&copilot_instructions_format, "applyTo", write_front};

static bool read_file(struct intake *intake, struct error *err)
{
    const char *base = format_base_name(intake->path);
    size_t stem =
        format_has_suffix(base, ENDING) ? strlen(base) - strlen(ENDING) : strcspn(base, ".");
    return rule_file_read(&file, intake, text_same(base, "copilot-instructions.md") ? 0 : stem,
                          err);
}

static void write_file(struct outlet *outlet)
{
    rule_file_write(&file, outlet);
}

const struct format copilot_instructions_format = {
    "copilot-instructions",           fits, read_file, write_file, " description applies_to ",
    ".github/instructions/%s" ENDING,
};
