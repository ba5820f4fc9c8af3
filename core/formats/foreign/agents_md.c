/* AGENTS.md, CLAUDE.md and their kin, and the files in .claude/rules. */
#include <strings.h>

#include "core/base/filepath.h"
#include "core/base/text.h"
#include "core/chat/compile.h"
#include "core/formats/foreign/rule_file.h"

static bool has_shared_name(const char *path)
{
    static const char *const names[] = {"AGENTS.md",      "AGENTS.override.md", "AGENT.md",
                                        "CLAUDE.md",      "CLAUDE.local.md",    "GEMINI.md",
                                        ".windsurfrules", ".clinerules"};
    /* In a folder of agents, claude.md is one of them. */
    bool any_case =
        !strstr(path, "/agents/") && !strstr(path, "/agent/") && !strstr(path, "/roles/");
    for (size_t i = 0; i < COUNT(names); i++)
        if (!(any_case ? strcasecmp : strcmp)(filepath_name(path), names[i]))
            return true;
    return false;
}

static enum fit fits(const struct format *format, const char *path, const char *text)
{
    const char *base = filepath_name(path);
    bool markdown = format_has_suffix(path, ".md");
    if (has_shared_name(path) || (markdown && strstr(path, "/.claude/rules/")))
        return FIT_PLACE;
    if (text && (text_starts(text, COMPILED_TITLE) ||
                 (markdown && (strstr(base, "AGENTS") || strstr(base, "CLAUDE")))))
        return FIT_CONTENT;
    return text && markdown && !text_starts(text, "---") ? FIT_PERHAPS : FIT_NO;
}

static void write_front(struct buf *out, cJSON *keys, const cJSON *patterns)
{
    if (patterns)
        json_set(keys, "paths", json_copy(patterns));
    front_write(out, keys, "");
}

static size_t stem(const char *path)
{
    return has_shared_name(path) ? 0 : rule_file_stem(path);
}

const struct format agents_md_format = {
    "agents-md",
    fits,
    rule_file_read,
    rule_file_write,
    .expresses = " applies_to ",
    .file_name = "AGENTS.md",
    .pure = true,
    .traits = &(const struct rule_file){"paths", write_front, stem, .seldom_front = true},
};
