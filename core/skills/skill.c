#include "core/skills/skill.h"

#include <strings.h>

#include "core/base/index.h"
#include "core/base/text.h"
#include "core/formats/skill_folder.h"

#define NAME_LETTERS "abcdefghijklmnopqrstuvwxyz0123456789-"
#define BASE64_LETTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/= \r\n"

enum { USUAL_NAME = 64, USUAL_DESCRIPTION = 1024 };

static bool is_step_aside(const char *part, size_t length)
{
    return length <= 2 && strspn(part, ".") >= length;
}

bool skill_path_fits(const char *path, struct error *err)
{
    if (strlen(path) > SKILL_PATH_BYTES)
        return fail(err, "a path is longer than the limit of %d bytes", SKILL_PATH_BYTES);
    for (const char *at = path; *at; at++)
        if ((unsigned char)*at < ' ' || *at == '\\' || text_starts(at, TEXT_NUL))
            return fail(err, "\"%.200s\" has a backslash or a control character", path);
    for (const char *part = path; part; part = strchr(part, '/') ? strchr(part, '/') + 1 : NULL)
        if (is_step_aside(part, strcspn(part, "/")))
            return fail(err, "\"%.200s\" is not a plain path inside the skill, such as docs/api.md",
                        path);
    return strcasecmp(path, SKILL_FILE) != 0 ||
           fail(err, SKILL_FILE " is the skill's body, not one of its files");
}

static bool check_file(const cJSON *file, const struct index *paths, struct error *err)
{
    const char *path = json_text(file, "path"), *encoded = json_text(file, "base64");
    if (!skill_path_fits(path, err))
        return false;
    if (encoded && json_get(file, "text"))
        return fail(err, "\"%s\" has both text and base64; keep one", path);
    if (encoded && encoded[strspn(encoded, BASE64_LETTERS)])
        return fail(err, "the base64 of \"%s\" is not base64", path);
    AUTO_FREE char *folder = xstrdup(path);
    for (char *slash; (slash = strrchr(folder, '/'));) {
        *slash = '\0';
        if (index_find(paths, folder) >= 0)
            return fail(err, "\"%s\" is both a file and a folder", folder);
    }
    return true;
}

static bool check_files(const cJSON *body, const cJSON **where, struct error *err)
{
    const cJSON *files = *where = json_get(body, "files");
    if (json_count(files) > SKILL_FILES)
        return fail(err, "more than the limit of %d", SKILL_FILES);
    AUTO_INDEX struct index paths = {0};
    JSON_EACH (file, files) {
        *where = file;
        if (!index_add(&paths, json_text(file, "path"), 0))
            return fail(err, "\"%.200s\" is there twice", json_text(file, "path"));
    }
    JSON_EACH (file, files)
        if (!check_file(*where = file, &paths, err))
            return false;
    return true;
}

bool skill_check(const cJSON *body, const cJSON **where, struct error *err)
{
    const char *name = json_text(body, "name");
    if (strpbrk(name, "/\\") || is_step_aside(name, strlen(name))) {
        *where = json_get(body, "name");
        return fail(err, "name: it names the skill's folder, so it cannot be a path");
    }
    if (!check_files(body, where, err))
        return fail_in(err, "files");
    *where = body;
    size_t bytes = strlen(json_text_or(body, "body", ""));
    JSON_EACH (file, json_get(body, "files"))
        bytes += strlen(json_text_or(file, "text", json_text_or(file, "base64", "")));
    return bytes <= SKILL_BYTES ||
           fail(err, "its body and files are larger than the limit of %d MiB", SKILL_BYTES >> 20);
}

bool skill_is_bare(const cJSON *body)
{
    return text_blank(json_text(body, "description")) && text_blank(json_text(body, "body")) &&
           !json_first(json_get(body, "files"));
}

bool skill_is_on_request(const cJSON *body)
{
    return json_true(json_get(json_get(body, "extras"), SKILL_EXTRAS), "disable-model-invocation");
}

static bool is_usual_name(const char *name)
{
    size_t length = strlen(name);
    return length && length <= USUAL_NAME && strspn(name, NAME_LETTERS) == length &&
           name[length - 1] != '-' && !strstr(name, "--");
}

void skill_warn(const cJSON *body, cJSON *warnings)
{
    if (json_true(body, "off"))
        return;
    if (!is_usual_name(json_text_or(body, "name", "")))
        json_push(warnings, json_string("name: other programs expect up to 64 lower-case letters, "
                                        "digits and single hyphens"));
    const char *description = json_text(body, "description");
    if (text_blank(description))
        json_push(warnings,
                  json_string("description: without one, a model cannot tell when to load it"));
    else if (text_characters(description) > USUAL_DESCRIPTION)
        json_push(warnings, json_string("description: it goes into every request, and other "
                                        "programs expect at most 1,024 characters"));
}
