#include "core/store/home.h"

#include "core/base/file.h"
#include "core/base/text.h"

static char *folder;

static char *find_folder(const char *variable, const char *usual)
{
    const char *own = getenv("LEVI_HOME"), *xdg = getenv(variable), *home = getenv("HOME");
    if (!text_blank(own))
        return xstrdup(own);
    if (xdg && *xdg == '/')
        return xformat("%s/levi", xdg);
    return text_blank(home) ? NULL : xformat("%s/%s/levi", home, usual);
}

bool home_prepare(struct error *err)
{
    free(folder);
    folder = find_folder("XDG_DATA_HOME", ".local/share");
    if (!folder)
        return fail(err, "there is nowhere to keep data: set HOME or LEVI_HOME");
    AUTO_FREE char *run = home_path("run");
    return file_make_folder(run, err);
}

char *home_path(const char *name)
{
    return xformat("%s/%s", folder, name);
}

char *home_config_path(const char *name)
{
    AUTO_FREE char *config = find_folder("XDG_CONFIG_HOME", ".config");
    return config ? xformat("%s/%s", config, name) : NULL;
}
