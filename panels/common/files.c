#include "panels/common/files.h"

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
