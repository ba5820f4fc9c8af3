/* `levi run`: the coding agent, in a project. */
#include "capabilities/job.h"
#include "cli/ask.h"
#include "cli/output.h"

enum status command_code(const struct arguments *arguments)
{
    struct error err;
    struct doc *project = doc_find(project_type, arguments->words[0], &err), *persona = NULL;
    if (!project ||
        (arguments->persona && !(persona = doc_find(persona_type, arguments->persona, &err))))
        return output_error(STATUS_FAILED, "%s%s", err.text,
                            docs_of(project_type).count
                                ? ""
                                : "; add one in the Projects tab, or with `levi import`");
    int64_t latest = arguments->continues ? job_latest(project, persona) : 0;
    if (arguments->continues && !latest)
        return output_error(STATUS_FAILED, "there is no conversation to continue in project \"%s\"",
                            project->name);
    struct arguments rest = *arguments;
    rest.words++;
    rest.count--;
    return ask_in(&rest, project, persona, latest);
}
