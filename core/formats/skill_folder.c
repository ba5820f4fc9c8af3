#include "core/formats/skill_folder.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/base/base64.h"
#include "core/base/file.h"
#include "core/base/filepath.h"
#include "core/base/text.h"
#include "core/formats/adapt.h"
#include "core/formats/foreign/front.h"
#include "core/formats/yaml.h"
#include "core/skills/skill.h"

/* What tools leave behind, and where people keep their keys. */
#define NOT_BUNDLED "/.git/.hg/.svn/.jj/.venv/node_modules/__pycache__/.ds_store/.env/"
#define KEYLESS "/.env.example/.env.sample/.env.template/"

struct bundle {
    const char *root; /* resolved, with a slash at its end */
    cJSON *files, *notes;
    size_t entries, bytes;
    struct error *err;
};

/* Numbers and switches become such, but version 1.10 is not 1.1. */
static void type_keys(cJSON *keys)
{
    AUTO_JSON cJSON *schema =
        json_parse("{\"properties\": {\"name\": {\"type\": \"string\"},"
                   " \"description\": {\"type\": \"string\"}, \"version\": {\"type\": \"string\"},"
                   " \"metadata\": {\"properties\": {\"version\": {\"type\": \"string\"}}}}}",
                   NULL);
    yaml_type(keys, schema);
}

static void take_name(cJSON *skill, cJSON *keys, const char *fallback, cJSON *notes)
{
    const char *given = text_blank(json_text(keys, "name")) ? fallback : json_text(keys, "name");
    AUTO_FREE char *name = adapt_name(given);
    for (char *c = name; (c = strpbrk(c, "/\\"));)
        *c = '-';
    if (!name[strspn(name, ".")] || *name == '-')
        *name = '_';
    if (*given && !text_same(name, given))
        format_note(notes, "its name is changed to one that a folder can have");
    json_set_text(skill, "name", name);
    json_set(keys, "name", NULL);
}

cJSON *skill_text_read(const char *text, const char *fallback_name, cJSON *notes, struct error *err)
{
    AUTO_FRONT struct front front = front_read(text);
    if (!front_check(&front, err))
        return NULL;
    if (!front.keys->child && text_blank(front.body)) {
        error_set(err, "1: this file is empty");
        return NULL;
    }
    front_keep_comments(&front, text);
    type_keys(front.keys);
    cJSON *skill = json_object();
    json_set_text(skill, "type", "skill");
    take_name(skill, front.keys, fallback_name, notes);
    if (json_text(front.keys, "description")) {
        AUTO_FREE char *description = text_trimmed(json_text(front.keys, "description"));
        json_set_text(skill, "description", description);
        json_set(front.keys, "description", NULL);
    }
    json_set_text(skill, "body", front.body);
    if (json_get(front.keys, "hooks"))
        format_note(notes, "\"hooks\" is kept for export, and is never run");
    if (front.keys->child)
        json_set(json_object_at(skill, "extras"), SKILL_EXTRAS, json_copy(front.keys));
    return skill;
}

bool skill_bundles(const char *path)
{
    for (size_t length; *path; path += length + !!path[length]) {
        length = strcspn(path, "/");
        AUTO_FREE char *part = xformat("/%.*s/", (int)length, path);
        AUTO_FREE char *folded = text_folded(part);
        if (strstr(NOT_BUNDLED, folded) ||
            (text_starts(folded, "/.env.") && !strstr(KEYLESS, folded)))
            return false;
    }
    return true;
}

int skill_file_open(const char *root, const char *path, struct stat *status, struct error *why)
{
    AUTO_FREE char *whole = xformat("%s%s", root, path);
    AUTO_FREE char *real = realpath(whole, NULL);
    int fd = -1;
    if (real && (!text_starts(real, root) || !skill_bundles(real + strlen(root))))
        error_set(why, "it is a link that leads out of the skill");
    else if (real && lstat(real, status) == 0 && !S_ISREG(status->st_mode))
        error_set(why, "it is not a regular file");
    /* The flags hold if something else has taken the file's place since. */
    else if (!real || (fd = open(real, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC)) < 0)
        error_set(why, "%s", strerror(errno));
    return fd;
}

/* Other control characters would make the text unreadable, and six times as long in YAML. */
static bool is_text(const struct buf *bytes)
{
    for (size_t i = 0; i < bytes->length; i++)
        if ((unsigned char)bytes->data[i] < ' ' &&
            (!bytes->data[i] || !strchr("\n\t\r\f\033", bytes->data[i])))
            return false;
    return text_valid(buf_text(bytes), bytes->length) == bytes->length;
}

static bool add_file(struct bundle *bundle, const char *path)
{
    struct stat status = {0};
    struct error why;
    int fd = skill_file_open(bundle->root, path, &status, &why);
    if (fd < 0) {
        format_note(bundle->notes, "%s is left out: %s", path, why.text);
        return true;
    }
    AUTO_BUF struct buf bytes = {0};
    size_t room = SKILL_BUNDLE_LIMIT - bundle->bytes;
    bool fits = (size_t)status.st_size <= room, ok = fits && file_read_fd(fd, room, &bytes, &why);
    close(fd);
    if (!fits)
        return fail(bundle->err, "with %s, its files are larger than the limit of %d MiB", path,
                    SKILL_BUNDLE_LIMIT >> 20);
    if (!ok)
        return fail(bundle->err, "%s: %s", path, why.text);
    bundle->bytes += bytes.length;
    cJSON *file = json_push(bundle->files, json_object());
    json_set_text(file, "path", path);
    if (!is_text(&bytes)) {
        AUTO_BUF struct buf digits = {0};
        base64_encode(&digits, bytes.data, bytes.length);
        json_set_text(file, "base64", digits.data);
    } else if (bytes.length) {
        json_set_text(file, "text", bytes.data);
    }
    if (status.st_mode & S_IXUSR)
        json_set_bool(file, "executable", true);
    return true;
}

static int by_text(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

static bool add_folder(struct bundle *bundle, const char *prefix, int depth);

static bool add_entry(struct bundle *bundle, const char *path, int depth)
{
    AUTO_BUF struct buf adopted = {0};
    AUTO_BUF struct buf shown = {0};
    text_adopt(&adopted, path, strlen(path));
    text_harmless(&shown, adopted.data, adopted.length);
    AUTO_FREE char *whole = xformat("%s%s", bundle->root, path);
    AUTO_FREE char *prefix = xformat("%s/", path);
    struct stat status;
    struct error why;
    if (!text_same(shown.data, path) || strpbrk(path, "\t\n"))
        format_note(bundle->notes, "%s is left out: its name is not plain text", shown.data);
    else if (!skill_bundles(path))
        format_note(bundle->notes, "%s is left out: it is no part of a skill", path);
    else if (lstat(whole, &status) == 0 && S_ISDIR(status.st_mode))
        return add_folder(bundle, prefix, depth + 1);
    else if (skill_path_fits(path, &why))
        return add_file(bundle, path);
    else if (!text_same(path, SKILL_FILE))
        format_note(bundle->notes, "a file is left out: %s", why.text);
    return true;
}

/* Not scandir, which would read a folder of any size before it could be refused. */
static bool add_folder(struct bundle *bundle, const char *prefix, int depth)
{
    if (depth > SKILL_DEPTH_LIMIT)
        return fail(bundle->err, "its folders are nested deeper than the limit of %d",
                    SKILL_DEPTH_LIMIT);
    AUTO_FREE char *whole = xformat("%s%s", bundle->root, prefix);
    DIR *folder = opendir(whole);
    if (!folder)
        return fail(bundle->err, "%s: %s", *prefix ? prefix : ".", strerror(errno));
    VEC(char *) paths = {0};
    bool ok = true;
    for (const struct dirent *entry; ok && (entry = readdir(folder));) {
        if (text_same(entry->d_name, ".") || text_same(entry->d_name, ".."))
            continue;
        VEC_PUSH(paths, xformat("%s%s", prefix, entry->d_name));
        ok = ++bundle->entries <= SKILL_ENTRY_LIMIT ||
             fail(bundle->err, "it has more files than the limit of %d", SKILL_ENTRY_LIMIT);
    }
    closedir(folder);
    VEC_SORT(paths, by_text);
    VEC_EACH (path, paths) {
        ok = ok && add_entry(bundle, *path, depth);
        free(*path);
    }
    VEC_FREE(paths);
    return ok;
}

static cJSON *read_skill_file(const char *root, cJSON *notes, struct error *err)
{
    AUTO_BUF struct buf bytes = {0};
    AUTO_BUF struct buf text = {0};
    AUTO_BUF struct buf folder = {0};
    struct error why;
    int fd = skill_file_open(root, SKILL_FILE, &(struct stat){0}, &why);
    bool ok = fd >= 0 && file_read_fd(fd, SKILL_TEXT_LIMIT, &bytes, &why);
    if (fd >= 0)
        close(fd);
    text_adopt(&folder, root, strlen(root) - 1);
    cJSON *skill =
        ok && format_decode(&bytes, &text, &why)
            ? skill_text_read(buf_text(&text), filepath_name(buf_text(&folder)), notes, &why)
            : NULL;
    if (!skill)
        error_set(err, SKILL_FILE ":%s%s", ok ? "" : " ", why.text);
    return skill;
}

cJSON *skill_folder_read(const char *folder, enum skill_reading reading, cJSON *notes,
                         struct error *err)
{
    AUTO_FREE char *real = realpath(folder, NULL);
    if (!real) {
        error_set(err, "%s", strerror(errno));
        return NULL;
    }
    AUTO_FREE char *root = xformat("%s/", real[1] ? real : "");
    AUTO_JSON cJSON *unwanted = json_array();
    notes = notes ? notes : unwanted;
    cJSON *skill = read_skill_file(root, notes, err);
    if (skill && reading == SKILL_HEADING)
        json_set(skill, "body", NULL);
    if (!skill || reading != SKILL_WHOLE)
        return skill;
    struct bundle bundle = {root, json_array_at(skill, "files"), notes, .err = err};
    if (add_folder(&bundle, "", 0))
        return skill;
    cJSON_Delete(skill);
    return NULL;
}

bool skill_file_bytes(const cJSON *file, struct buf *out)
{
    const char *text = json_text_or(file, "text", ""), *digits = json_text_or(file, "base64", "");
    text_release(out, text, strlen(text));
    return base64_decode(out, digits, strlen(digits));
}
