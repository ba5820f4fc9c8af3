/* `levi run`: the coding agent, in a project. */
#include <errno.h>
#include <sys/stat.h>

#include "capabilities/job.h"
#include "cli/ask.h"
#include "cli/output.h"
#include "core/base/filepath.h"
#include "core/base/text.h"
#include "core/docs/draft.h"
#include "core/docs/save.h"
#include "core/formats/adapt.h"
#include "core/formats/format.h"

static struct doc *project_at(const char *folder)
{
    struct doc *found = NULL;
    struct docs projects = docs_of(project_type);
    VEC_EACH (project, projects) {
        const char *path = json_text(doc_saved(*project), "path");
        AUTO_FREE char *real = path ? filepath_real(path) : NULL;
        if (text_same(real, folder) && (!found || !found->approved))
            found = *project;
    }
    return found;
}

static struct doc *add_project(const char *folder, struct error *err)
{
    AUTO_FREE char *base = adapt_name(filepath_name(folder));
    AUTO_BUF struct buf name = {0};
    buf_put(&name, base);
    for (int number = 2; doc_find(project_type, name.data, NULL); number++) {
        buf_cut(&name, strlen(base));
        buf_format(&name, "-%d", number);
    }
    AUTO_JSON cJSON *body = json_object();
    json_set_text(body, "type", project_type->name);
    json_set_text(body, "kind", "local");
    json_set_text(body, "path", folder);
    struct doc *project = draft_create(project_type, name.data, body, err);
    if (!project || !save_draft(project, &(struct save){.author = "operator"}, err))
        return NULL;
    output_note("Added the project \"%s\". To let it run commands, see the Projects tab.",
                project->name);
    return project;
}

/* Only what looks like a path is taken for one, so that a mistyped name adds nothing. */
static struct doc *choose_project(const char *word, struct error *err)
{
    struct doc *project = doc_find(project_type, word, err);
    if (project)
        return project;
    if (!strchr(word, '/') && !text_same(word, ".") && !text_same(word, "..")) {
        AUTO_FREE char *absent = xstrdup(err->text);
        error_set(
            err, "%s%s", absent,
            strchr(absent, '?')
                ? ""
                : "; name one that is saved in the Projects tab, or a folder such as . or ./app");
        return NULL;
    }
    struct stat info;
    AUTO_FREE char *folder = stat(word, &info) == 0 ? realpath(word, NULL) : NULL;
    if (!folder || !S_ISDIR(info.st_mode)) {
        error_set(err, "%s: %s", word, strerror(folder ? ENOTDIR : errno));
        return NULL;
    }
    project = project_at(folder);
    return project ? project : add_project(folder, err);
}

enum status command_code(const struct arguments *arguments)
{
    struct error err;
    struct doc *project = NULL, *persona = NULL;
    if ((arguments->persona && !(persona = doc_find(persona_type, arguments->persona, &err))) ||
        !(project = choose_project(arguments->words[0], &err)))
        return output_error(STATUS_FAILED, "%s", err.text);
    int64_t latest = arguments->continues ? job_latest(project, persona) : 0;
    if (arguments->continues && !latest)
        return output_error(STATUS_FAILED, "there is no conversation to continue in project \"%s\"",
                            project->name);
    struct arguments rest = *arguments;
    rest.words++;
    rest.count--;
    return ask_in(&rest, project, persona, latest);
}
