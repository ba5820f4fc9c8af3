/* fabric's patterns: plain Markdown in NAME/system.md. */
#include <strings.h>

#include "core/base/file.h"
#include "core/base/filepath.h"
#include "core/base/text.h"
#include "core/formats/foreign/role.h"
#include "core/formats/yaml.h"

#define FILE_NAME "system.md"
/* Here a system.md is another program's agent called "system", or a page of a manual. */
#define OTHERS_FOLDERS " agent agents roles rules instructions commands doc docs "

static bool is_in_its_folder(const char *path)
{
    return !strcasecmp(filepath_name(path), FILE_NAME) && filepath_name(path) > path;
}

static char *name_of(const char *path)
{
    return is_in_its_folder(path) ? role_folder(path) : role_stem(path);
}

static enum fit fits(const struct format *format, const char *path, const char *text)
{
    AUTO_FREE char *name = name_of(path);
    if (is_in_its_folder(path) && !format_among(OTHERS_FOLDERS, name))
        return FIT_PLACE;
    bool marked = text && *text != '{' && !text_starts(text, "---") &&
                  (text_starts(text, "# IDENTITY") || strstr(text, "\n# IDENTITY") ||
                   strstr(text, "\n# OUTPUT INSTRUCTIONS"));
    return marked ? FIT_CONTENT : FIT_NO;
}

static void note_companion(const struct intake *intake)
{
    int folder = (int)(filepath_name(intake->path) - intake->path);
    AUTO_FREE char *path = xformat("%.*suser.md", folder, intake->path);
    AUTO_BUF struct buf bytes = {0};
    if (file_read(path, YAML_LIMIT, &bytes, NULL) && !text_blank(bytes.data))
        format_note(intake->notes, "the user.md beside it is no system prompt, and is not read");
}

static bool read_pattern(struct intake *intake, struct error *err)
{
    if (text_blank(intake->text))
        return fail(err, "1: this pattern is empty");
    cJSON *body = json_push(intake->documents, json_object());
    AUTO_FREE char *name = name_of(intake->path);
    json_set_text(body, "type", "persona");
    json_set_text(body, "name", name);
    json_set_text(body, "prompt", intake->text);
    const char *braces = strstr(intake->text, "{{");
    if (braces && strstr(braces, "}}"))
        format_note(intake->notes, "its {{variables}} are sent as written, not filled in");
    if (is_in_its_folder(intake->path))
        note_companion(intake);
    return true;
}

/* The compiler ends a last line that the file may have left open. */
static void write_pattern(struct outlet *outlet)
{
    const char *own = json_text_or(outlet->body, "prompt", "");
    bool alone = text_starts(outlet->prompt, own) && text_blank(outlet->prompt + strlen(own));
    buf_put(&outlet->text, alone ? own : outlet->prompt);
    if (text_blank(outlet->prompt))
        error_set(&outlet->refusal, "it has no instructions, and a pattern is nothing else");
}

const struct format fabric_pattern_format = {"fabric-pattern", fits, read_pattern, write_pattern,
                                             .file_name = "patterns/%s/" FILE_NAME};
