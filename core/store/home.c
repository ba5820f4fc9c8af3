#include "core/store/home.h"

#include "core/base/file.h"
#include "core/base/text.h"

static char *folder;

static char *find_folder(void)
{
    const char *own = getenv("LEVI_HOME"), *xdg = getenv("XDG_DATA_HOME"), *home = getenv("HOME");
    if (!text_blank(own))
        return xstrdup(own);
    if (xdg && *xdg == '/')
        return xformat("%s/levi", xdg);
    return text_blank(home) ? NULL : xformat("%s/.local/share/levi", home);
}

bool home_prepare(struct error *err)
{
    free(folder);
    folder = find_folder();
    if (!folder)
        return fail(err, "there is nowhere to keep data: set HOME or LEVI_HOME");
    AUTO_FREE char *run = home_path("run");
    return file_make_folder(run, err);
}

char *home_path(const char *name)
{
    return xformat("%s/%s", folder, name);
}
