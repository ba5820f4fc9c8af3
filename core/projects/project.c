#include "core/projects/project.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/base/file.h"
#include "core/base/filepath.h"
#include "core/base/text.h"
#include "core/store/home.h"

static char *absolute(const char *typed)
{
    const char *home = getenv("HOME");
    if (!text_blank(home) && (text_same(typed, "~") || text_starts(typed, "~/")))
        return xformat("%s%s", home, typed + 1);
    AUTO_FREE char *working = strchr("/~", *typed) ? NULL : realpath(".", NULL);
    if (!working)
        return xstrdup(typed);
    AUTO_FREE char *joined = xformat("%s/%s", text_same(working, "/") ? "" : working,
                                     typed + (text_starts(typed, "./") ? 2 : 0));
    return filepath_real(joined);
}

void project_complete(cJSON *body)
{
    if (text_blank(json_text(body, "path")))
        return;
    AUTO_FREE char *path = absolute(json_text(body, "path"));
    for (size_t end = strlen(path); end > 1 && path[--end] == '/';)
        path[end] = '\0';
    xreplace(&json_get(body, "path")->valuestring, path);
    if (!json_get(body, "kind"))
        json_set_text(body, "kind", "local");
}

static bool check_path(const char *path, struct error *err)
{
    if (*path != '/')
        return fail(err, "give the whole path, or start it with ~/");
    if (filepath_lies_in("/", path) || filepath_lies_in(getenv("HOME"), path))
        return fail(err, "%s would give an agent your whole home folder; choose a folder of code",
                    path);
    return !home_contains(path) ||
           fail(err, "%s is levi's own; choose another folder, or a sandbox", path);
}

bool project_check(const cJSON *body, const cJSON **where, struct error *err)
{
    const char *path = json_text(body, "path");
    bool fits = text_same(json_text(body, "kind"), "local") == (path != NULL)
                    ? !path || check_path(path, err)
                    : fail(err, "a local project needs one, and a sandbox takes none");
    if (!fits && path)
        *where = json_get(body, "path");
    return fits || fail_in(err, "path");
}

/* It goes by the document's id, so that a rename keeps it. Nothing ever deletes it. */
static char *sandbox_of(const struct doc *project, struct error *err)
{
    AUTO_FREE char *name = xformat(HOME_SANDBOXES "/%s", project->id);
    AUTO_FREE char *folder = home_path(name);
    if (access(folder, F_OK) == 0)
        return xstrdup(folder);
    AUTO_FREE char *readme = xformat("%s/README.md", folder);
    AUTO_FREE char *text = xformat("# %s\n", project->name);
    return file_make_folder(folder, err) && file_replace(readme, text, strlen(text), err)
               ? xstrdup(folder)
               : NULL;
}

static char *find_folder(struct doc *project, struct view view, struct error *err)
{
    const cJSON *body = doc_authority(project, view);
    if (!body || !project->approved) {
        AUTO_FREE char *command = doc_approval_command(project);
        if (body)
            error_set(err, "it was imported and is inert until you approve it: `%s`", command);
        else
            error_set(err, "it has been deleted, or is not saved yet");
        return NULL;
    }
    const char *path = json_text(body, "path");
    AUTO_FREE char *named = path ? xstrdup(path) : sandbox_of(project, err);
    /* Checked again, since a link may lead elsewhere by now. */
    if (!named || (path && !check_path(path, err)))
        return NULL;
    struct stat info;
    char *folder = stat(named, &info) == 0 ? realpath(named, NULL) : NULL;
    if (folder && S_ISDIR(info.st_mode))
        return folder;
    error_set(err, "its folder, %s: %s", named, strerror(folder ? ENOTDIR : errno));
    free(folder);
    return NULL;
}

char *project_folder(struct view view, struct error *err)
{
    if (!view.project) {
        error_set(err, "there is no project here");
        return NULL;
    }
    char *folder = find_folder(view.project, view, err);
    if (!folder)
        error_prefix(err, "project \"%s\"", view.project->name);
    return folder;
}
