#include "panels/common/files.h"

#include <dirent.h>
#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/base/file.h"
#include "core/base/filepath.h"
#include "core/chat/attach.h"
#include "tui/shell/dialog.h"
#include "tui/shell/shell.h"

char *files_new_path(const char *name, struct error *err)
{
    AUTO_FREE char *path = attach_expand(name);
    AUTO_FREE char *folder = xformat("%.*s.", (int)(filepath_name(path) - path), path);
    struct stat status;
    if (!*path || lstat(path, &status) == 0)
        error_set(err, *path ? "that already exists; choose another name" : "give it a name");
    else if (errno != ENOENT || access(folder, W_OK) != 0)
        error_set(err, "cannot write %s: %s", path, strerror(errno));
    else
        return xstrdup(path);
    return NULL;
}

bool files_write(const char *path, const char *text, size_t length, struct error *err)
{
    AUTO_BUF struct buf bytes = {0};
    text_release(&bytes, text, length);
    return file_replace(path, bytes.data, bytes.length, err);
}

static bool named(void *text, const char *answer, struct error *err)
{
    if (answer) {
        AUTO_FREE char *name = text_trimmed(answer);
        AUTO_FREE char *path = files_new_path(name, err);
        if (!path || !files_write(path, text, strlen(text), err))
            return false;
        shell_toast(TOAST_OK, "Wrote %s", name);
    }
    free(text);
    return true;
}

void files_save(const char *title, char *text)
{
    dialog_prompt(&(struct prompt_dialog){title, NULL, NULL, "file name", named, text});
}

/* A larger folder is listed in part, so that a key never waits for it. */
enum { MOST_ENTRIES = 10000 };

cJSON *files_beside(const char *path)
{
    const char *name = filepath_name(path);
    cJSON *names = json_array();
    AUTO_FREE char *folder = xformat("%.*s.", (int)(name - path), path);
    AUTO_FREE char *expanded = attach_expand(folder);
    DIR *dir = opendir(expanded);
    const struct dirent *entry;
    for (int count = 0; dir && count < MOST_ENTRIES && (entry = readdir(dir)); count++) {
        const char *found = entry->d_name;
        if ((*found == '.' && (*name != '.' || !found[strspn(found, ".")])) ||
            text_valid(found, strlen(found)) < strlen(found))
            continue;
        struct stat status;
        bool is_folder = entry->d_type == DT_DIR ||
                         (entry->d_type != DT_REG && fstatat(dirfd(dir), found, &status, 0) == 0 &&
                          S_ISDIR(status.st_mode));
        AUTO_FREE char *label = xformat("%s%s", found, is_folder ? "/" : "");
        json_push(names, json_string(label));
    }
    if (dir)
        closedir(dir);
    return names;
}

void files_complete_folder(struct buf *path, struct buf *choices)
{
    AUTO_JSON cJSON *names = files_beside(buf_text(path));
    const char *typed = filepath_name(buf_text(path)), *first = NULL;
    size_t shared = 0, count = 0;
    JSON_EACH (item, names) {
        const char *name = item->valuestring;
        if (!text_starts(name, typed) || *filepath_name(name))
            continue;
        if (!count++)
            shared = strlen(first = name);
        while (strncmp(first, name, shared) != 0)
            shared--;
        buf_join(choices, "  ", name);
    }
    if (count == 1)
        buf_cut(choices, 0);
    if (!first) {
        buf_put(choices, "No folder starts with that.");
        return;
    }
    buf_cut(path, path->length - strlen(typed));
    buf_add(path, first, text_fit(first, shared));
}
