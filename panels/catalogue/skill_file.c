#include "panels/catalogue/skill_file.h"

#include <sys/stat.h>

#include "core/base/file.h"
#include "core/base/text.h"
#include "core/chat/route.h"
#include "core/formats/skill_folder.h"
#include "core/skills/layers.h"
#include "tui/shell/shell.h"
#include "tui/widgets/external.h"

struct outing {
    char *path;
    struct buf before;
};

static void end_outing(struct outing *outing)
{
    free(outing->path);
    buf_free(&outing->before);
    free(outing);
}

/* Through a link, this could be any file of the user's. */
static bool read_plain(const char *path, struct buf *out, struct error *err)
{
    struct stat status;
    if (lstat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return fail(err, "it is not a regular file");
    return file_read(path, SKILL_TEXT_LIMIT, out, err) &&
           (text_valid(buf_text(out), strlen(buf_text(out))) == out->length ||
            fail(err, "it is not UTF-8"));
}

static bool write_back(const struct outing *outing, const char *text, struct error *err)
{
    AUTO_BUF struct buf now = {0};
    if (!read_plain(outing->path, &now, err))
        return false;
    return text_same(buf_text(&now), buf_text(&outing->before))
               ? file_replace(outing->path, text, strlen(text), err)
               : fail(err, "it changed meanwhile");
}

static void edited(void *context, const char *text, const char *problem)
{
    struct outing *outing = context;
    struct error err;
    if (!text) {
        shell_toast(TOAST_ERROR, "%s", problem);
    } else if (text_same(text, buf_text(&outing->before))) {
        shell_toast(TOAST_INFO, SKILL_FILE " is unchanged");
    } else if (write_back(outing, text, &err)) {
        skills_refresh(VIEW_SAVED);
        shell_toast(TOAST_OK, "Wrote %s", outing->path);
    } else {
        AUTO_FREE char *kept = external_keep(text, ".md", NULL);
        shell_toast(TOAST_ERROR, SKILL_FILE " is not written: %s%s%s", err.text,
                    kept ? "; your text is in " : "", kept ? kept : "");
    }
    end_outing(outing);
}

void skill_file_edit(const char *folder)
{
    struct outing *outing = xmalloc(sizeof *outing);
    *outing = (struct outing){xformat("%s/" SKILL_FILE, folder)};
    struct error err;
    if (!read_plain(outing->path, &outing->before, &err)) {
        shell_toast(TOAST_ERROR, SKILL_FILE " cannot be edited: %s", err.text);
        end_outing(outing);
        return;
    }
    AUTO_FREE char **environment = route_environment_without_keys();
    external_edit(buf_text(&outing->before), ".md", environment, edited, outing);
}
