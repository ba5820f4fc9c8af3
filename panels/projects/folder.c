#include "panels/projects/folder.h"

#include <ctype.h>
#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/base/text.h"
#include "core/chat/attach.h"
#include "core/projects/project.h"
#include "panels/common/files.h"
#include "panels/common/stage.h"
#include "tui/shell/dialog.h"

static void put_folder(cJSON *body, const char *path)
{
    json_set_text(body, "kind", path ? "local" : "sandbox");
    json_set_text(body, "path", path);
}

bool folder_set(struct doc *project, const char *path, struct error *err)
{
    cJSON *body = json_copy(draft_body(project));
    put_folder(body, path);
    return draft_replace(project, body, BY_OPERATOR, err);
}

static bool ask_name(const char *path, struct error *err)
{
    AUTO_JSON cJSON *model = json_object();
    put_folder(model, path);
    const cJSON *where = NULL;
    if (!project_check(model, &where, err))
        return false;
    AUTO_FREE char *name = xstrdup(path ? strrchr(path, '/') + 1 : "");
    for (char *at = name; *at; at++)
        if (isspace((unsigned char)*at))
            *at = '-';
    stage_create_from(model, name);
    return true;
}

static bool folder_given(void *project, const char *answer, struct error *err)
{
    if (!answer)
        return true;
    AUTO_FREE char *typed = text_trimmed(answer);
    AUTO_FREE char *expanded = attach_expand(text_same(typed, "~") ? "~/" : *typed ? typed : ".");
    AUTO_FREE char *path = realpath(expanded, NULL);
    struct stat status;
    if (!path || stat(path, &status) != 0)
        return fail(err, "%s: %s", typed, strerror(errno));
    if (!S_ISDIR(status.st_mode))
        return fail(err, "%s is not a folder", typed);
    if (text_valid(path, strlen(path)) < strlen(path))
        return fail(err, "that folder's path is not UTF-8");
    return project ? folder_set(project, path, err) : ask_name(path, err);
}

void folder_change(struct doc *project)
{
    dialog_prompt(&(struct prompt_dialog){
        "The project's folder", keys_in("{prompt.complete} completes a name."),
        project ? json_text(draft_body(project), "path") : NULL, "this folder", folder_given,
        project, files_complete_folder});
}

enum { HERE, ELSEWHERE, SANDBOX };

static void kind_chosen(void *context, int option)
{
    struct error err;
    if (option == HERE && !folder_given(NULL, ".", &err))
        shell_toast(TOAST_ERROR, "%s", err.text);
    else if (option == ELSEWHERE)
        folder_change(NULL);
    else if (option == SANDBOX)
        ask_name(NULL, &err);
}

void folder_register(void)
{
    AUTO_FREE char *here = getcwd(NULL, 0);
    AUTO_FREE char *text = xformat("This folder is %s", here ? here : "gone");
    dialog_choose(&(struct choice_dialog){"Where is the project?", text,
                                          .options = {[HERE] = {"t", "This folder"},
                                                      [ELSEWHERE] = {"f", "Another folder"},
                                                      [SANDBOX] = {"s", "A new, empty sandbox"}},
                                          .done = kind_chosen});
}
