#include "core/projects/project.h"

#include <errno.h>

#include "core/base/file.h"
#include "core/base/text.h"
#include "core/store/home.h"

void project_complete(cJSON *body)
{
    if (json_text(body, "path") && !json_get(body, "kind"))
        json_set_text(body, "kind", "local");
}

bool project_check(const cJSON *body, const cJSON **where, struct error *err)
{
    return text_same(json_text(body, "kind"), "local") == (json_text(body, "path") != NULL) ||
           fail(err, "path: a local project needs one, and a sandbox takes none");
}

char *project_folder(struct view view, struct error *err)
{
    const cJSON *body = view.project ? doc_authority(view.project, view) : NULL;
    if (!body || !view.project->approved) {
        error_set(err, "there is no project here");
        return NULL;
    }
    AUTO_FREE char *name = xformat("projects/%s", view.project->id);
    AUTO_FREE char *sandbox = json_text(body, "path") ? NULL : home_path(name);
    if (sandbox && !file_make_folder(sandbox, err))
        return NULL;
    char *folder = realpath(sandbox ? sandbox : json_text(body, "path"), NULL);
    if (!folder)
        error_set(err, "the folder of project \"%s\": %s", view.project->name, strerror(errno));
    return folder;
}
