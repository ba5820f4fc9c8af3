#include "core/formats/format.h"

#include <strings.h>

#include "core/base/rows.h"
#include "core/base/text.h"

enum { MOST_NOTES = 100 };

/* clang-format off */
#define FORMATS(ROW) \
    ROW(yaml_format) \
    ROW(claude_agent_format) \
    ROW(opencode_agent_format) \
    ROW(copilot_agent_format) \
    ROW(agents_md_format) \
    ROW(copilot_instructions_format) \
    ROW(cursor_rule_format) \
    ROW(aichat_role_format) \
    ROW(llm_template_format) \
    ROW(fabric_pattern_format) \
    ROW(modelfile_format) \
    ROW(character_card_format) \
    ROW(skill_format) \
    ROW(mcp_servers_format) \
    ROW(mermaid_format) \
    ROW(dot_format)
/* clang-format on */

ROWS(struct format, formats, FORMATS);

bool format_writes(const struct format *format, const struct doctype *type)
{
    if (format->holds)
        return text_same(format->holds, type->name);
    return format->write &&
           (format->own || type == map_type || (type == persona_type && !format->maps_only));
}

const struct format *format_find(const char *name, const struct doctype *type, struct error *err)
{
    AUTO_BUF struct buf known = {0};
    for (const struct format *const *format = formats; *format; format++) {
        if (type ? !format_writes(*format, type) : !(*format)->read)
            continue;
        if (text_same((*format)->name, name))
            return *format;
        buf_join(&known, ", ", (*format)->name);
    }
    if (type)
        error_set(err, "a %s cannot be written as \"%s\"; choose from %s", type->name, name,
                  buf_text(&known));
    else
        error_set(err, "\"%s\" is no format that can be read; choose from %s", name,
                  buf_text(&known));
    return NULL;
}

const struct format *format_by_magic(const struct buf *bytes)
{
    for (const struct format *const *format = formats; *format; format++)
        if ((*format)->magic && text_starts(buf_text(bytes), (*format)->magic))
            return *format;
    return NULL;
}

static const char *encoding_of(const struct buf *bytes, size_t valid)
{
    const char *start = buf_text(bytes);
    if (bytes->length >= 4 && (!memcmp(start, "\xff\xfe\0\0", 4) || !memcmp(start, "\0\0\xfe", 3)))
        return "UTF-32";
    if (text_starts(start, "\xff\xfe") || text_starts(start, "\xfe\xff") ||
        (valid < 2 && !start[valid]))
        return "UTF-16";
    return strlen(start) < bytes->length ? "binary, since it has a NUL byte"
                                         : "Latin-1 or another legacy encoding";
}

bool format_decode(const struct buf *bytes, struct buf *text, struct error *err)
{
    const char *start = buf_text(bytes);
    size_t valid = MIN(text_valid(start, bytes->length), strlen(start)), line = 1;
    for (size_t at = text_mark_length(start); at < bytes->length; at++) {
        size_t plain = at < valid ? strcspn(start + at, "\r\n") : 0;
        plain = MIN(plain, valid - at);
        buf_add(text, start + at, plain);
        at += plain;
        bool legible = at < valid || (start[at] && (unsigned char)start[at] < 0x80);
        if (!legible || (start[at] == '\r' && start[at + 1] == '\n'))
            continue;
        buf_char(text, (char)(start[at] == '\r' ? '\n' : start[at]));
        line += at < valid && text->data[text->length - 1] == '\n';
    }
    return valid == bytes->length ||
           fail(err, "%zu: this is not UTF-8 text, but seems to be %s; save the file as UTF-8",
                line, encoding_of(bytes, valid));
}

void format_note(cJSON *notes, const char *message, ...)
{
    size_t count = json_count(notes);
    if (count == MOST_NOTES)
        json_push(notes, json_string("there is more to note, which is left out"));
    if (count >= MOST_NOTES)
        return;
    AUTO_BUF struct buf text = {0};
    BUF_ARGUMENTS(&text, message);
    if (!json_find(notes, text.data))
        json_push(notes, json_string(text.data));
}

size_t format_line(const char *text, const char *place)
{
    size_t line = 1;
    for (; text < place && *text; text++)
        line += *text == '\n';
    return line;
}

bool format_has_suffix(const char *path, const char *suffix)
{
    return strlen(path) >= strlen(suffix) &&
           !strcasecmp(path + strlen(path) - strlen(suffix), suffix);
}

bool format_among(const char *spaced, const char *word)
{
    size_t length = word ? strlen(word) : 0;
    for (const char *at = spaced; length && (at = strstr(at + 1, word));)
        if (at[-1] == ' ' && at[length] == ' ')
            return true;
    return false;
}
