#include "core/formats/export_bundle.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/base/file.h"
#include "core/base/filepath.h"
#include "core/base/text.h"
#include "core/formats/origins.h"
#include "core/formats/skill_folder.h"
#include "core/formats/yaml.h"

/* No format has this name, so such a file is never taken for the document's own. */
static const struct format bundled = {"bundled"};

/* The resolved folder of a SKILL.md, with a slash at its end. */
static char *root_of(const char *path)
{
    AUTO_FREE char *absolute = origin_absolute(path);
    return xstrndup(absolute, (size_t)(filepath_name(absolute) - absolute));
}

/* Whether only real folders lead to a regular file, or to nothing yet. */
static bool way_is_plain(const char *root, const char *path)
{
    for (const char *end = path;; end++) {
        end += strcspn(end, "/");
        AUTO_FREE char *part = xformat("%s%.*s", root, (int)(end - path), path);
        struct stat status;
        if (lstat(part, &status) != 0)
            return errno == ENOENT;
        if (!*end || !S_ISDIR(status.st_mode))
            return !*end && S_ISREG(status.st_mode);
    }
}

/* `file` is what should be at `path`, or NULL for nothing. */
static enum target_state target_of(const struct doc *doc, const char *root, const char *path,
                                   const cJSON *file)
{
    AUTO_FREE char *whole = xformat("%s%s", root, path);
    AUTO_BUF struct buf old = {0};
    AUTO_BUF struct buf bytes = {0};
    struct stat status;
    struct error why;
    int fd = skill_file_open(root, path, &status, &why);
    bool read = fd >= 0 && file_read_fd(fd, YAML_LIMIT, &old, NULL);
    if (fd >= 0)
        close(fd);
    if (read && file && skill_file_bytes(file, &bytes) && old.length == bytes.length &&
        !memcmp(buf_text(&old), buf_text(&bytes), old.length) &&
        !!(status.st_mode & S_IXUSR) == json_true(file, "executable"))
        return TARGET_CURRENT;
    if (!way_is_plain(root, path))
        return TARGET_UNFIT;
    if (!read)
        return access(whole, F_OK) == 0 ? TARGET_UNFIT : TARGET_ABSENT;
    return doc && origin_holds(doc, whole, NULL) &&
                   origin_is_ours(whole, text_hash(old.data, old.length))
               ? TARGET_OURS
               : TARGET_FOREIGN;
}

static cJSON *leftovers(const struct doc *doc, const char *root, const cJSON *files)
{
    cJSON *left = json_array();
    AUTO_FREE char *folder = xstrndup(root, strlen(root) - !!*root);
    AUTO_JSON cJSON *known = doc && *root == '/' ? origins_under(folder) : NULL;
    JSON_EACH (item, known) {
        const char *path = item->valuestring + strlen(root);
        const struct format *format = NULL;
        if (!json_find_by(files, "path", path) && origin_holds(doc, item->valuestring, &format) &&
            !format && target_of(doc, root, path, NULL) == TARGET_OURS)
            json_push(left, json_string(path));
    }
    return left;
}

enum target_state bundle_target(const struct doc *doc, const char *path, const cJSON *files,
                                cJSON *changes)
{
    static const char *const words[] = {
        [TARGET_ABSENT] = "is new",
        [TARGET_OURS] = "is replaced",
        [TARGET_FOREIGN] = EXPORT_FOREIGN,
        [TARGET_UNFIT] = "is a link or behind one, or is not a file that can be replaced",
    };
    AUTO_FREE char *root = root_of(path);
    AUTO_JSON cJSON *unwanted = json_array();
    changes = changes ? changes : unwanted;
    enum target_state worst = TARGET_CURRENT;
    if (!way_is_plain(root, SKILL_FILE)) {
        format_note(changes, SKILL_FILE " %s", words[TARGET_UNFIT]);
        return TARGET_UNFIT;
    }
    JSON_EACH (file, files) {
        const char *name = json_text(file, "path");
        enum target_state target =
            skill_bundles(name) ? target_of(doc, root, name, file) : TARGET_CURRENT;
        if (target == TARGET_CURRENT)
            continue;
        AUTO_FREE char *line = xformat("%s %s", name, words[target]);
        json_insert(changes, target >= MAX(worst, TARGET_FOREIGN) ? 0 : json_count(changes),
                    json_string(line));
        worst = MAX(worst, MAX(target, TARGET_OURS));
    }
    AUTO_JSON cJSON *left = leftovers(doc, root, files);
    JSON_EACH (name, left) {
        AUTO_FREE char *line =
            xformat("%s is removed, since the skill no longer has it", name->valuestring);
        json_push(changes, json_string(line));
    }
    return left->child ? MAX(worst, TARGET_OURS) : worst;
}

static bool put(const char *root, const cJSON *file, struct error *err)
{
    AUTO_FREE char *path = xformat("%s%s", root, json_text(file, "path"));
    AUTO_BUF struct buf bytes = {0};
    if (!skill_file_bytes(file, &bytes))
        return fail(err, "cannot write %s: its base64 is not valid", path);
    export_make_parents(path);
    struct stat status;
    if (!file_replace(path, buf_text(&bytes), bytes.length, err))
        return false;
    if (stat(path, &status) == 0) {
        mode_t mode = status.st_mode & 0666;
        if (chmod(path, json_true(file, "executable") ? mode | (mode & 0444) >> 2 : mode) == 0)
            return true;
    }
    return fail(err, "cannot set the mode of %s: %s", path, strerror(errno));
}

bool bundle_write(const struct doc *doc, const char *path, const cJSON *files, struct error *err)
{
    AUTO_FREE char *root = root_of(path);
    AUTO_JSON cJSON *left = leftovers(doc, root, files);
    bool ok = true;
    file_batch_begin();
    JSON_EACH (file, files) {
        const char *name = json_text(file, "path");
        enum target_state target =
            ok && skill_bundles(name) ? target_of(doc, root, name, file) : TARGET_CURRENT;
        if (target != TARGET_CURRENT)
            ok = target != TARGET_UNFIT ? put(root, file, err)
                                        : fail(err, "%s%s cannot be replaced", root, name);
    }
    ok = file_batch_end(root, ok ? err : NULL) && ok;
    JSON_EACH (name, ok ? left : NULL) {
        AUTO_FREE char *whole = xformat("%s%s", root, name->valuestring);
        if (unlink(whole) != 0)
            return fail(err, "cannot remove %s: %s", whole, strerror(errno));
        origin_forget(whole);
    }
    return ok;
}

void bundle_remember(const char *id, const char *path, const cJSON *files)
{
    AUTO_FREE char *root = root_of(path);
    JSON_EACH (file, files) {
        AUTO_FREE char *whole = xformat("%s%s", root, json_text(file, "path"));
        AUTO_BUF struct buf bytes = {0};
        if (skill_file_bytes(file, &bytes))
            origin_read(id, 0, whole, &bundled, text_hash(bytes.data, bytes.length), true);
    }
}
