#include "panels/common/files.h"

#include <dirent.h>
#include <sys/stat.h>

#include "core/base/file.h"
#include "core/chat/attach.h"
#include "tui/shell/dialog.h"
#include "tui/shell/shell.h"

struct saving {
    files_content_fn *content;
    void *context;
};

static bool write_new(const struct saving *saving, const char *answer, struct error *err)
{
    AUTO_FREE char *name = text_trimmed(answer);
    AUTO_FREE char *path = attach_expand(name);
    struct stat status;
    if (!*path || lstat(path, &status) == 0)
        return fail(err, *path ? "that already exists; choose another name" : "give it a name");
    AUTO_BUF struct buf text = {0};
    AUTO_BUF struct buf bytes = {0};
    saving->content(&text, path, saving->context);
    text_release(&bytes, buf_text(&text), text.length);
    if (!file_replace(path, bytes.data, bytes.length, err))
        return false;
    shell_toast(TOAST_OK, "Wrote %s", name);
    return true;
}

static bool named(void *context, const char *answer, struct error *err)
{
    struct saving *saving = context;
    if (answer && !write_new(saving, answer, err))
        return false;
    free(saving->context);
    free(saving);
    return true;
}

void files_save(const char *title, const char *text, const char *suggestion,
                files_content_fn *content, void *context)
{
    struct saving *saving = xmalloc(sizeof *saving);
    *saving = (struct saving){content, context};
    dialog_prompt(&(struct prompt_dialog){title, text, suggestion, "file name", named, saving});
}

/* A larger folder is listed in part, so that a key never waits for it. */
enum { MOST_ENTRIES = 10000 };

const char *files_last_part(const char *path)
{
    return strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
}

cJSON *files_beside(const char *path)
{
    const char *name = files_last_part(path);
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
    const char *typed = files_last_part(buf_text(path)), *first = NULL;
    size_t shared = 0, count = 0;
    JSON_EACH (item, names) {
        const char *name = item->valuestring;
        if (!text_starts(name, typed) || *files_last_part(name))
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
