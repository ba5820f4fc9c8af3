/* `levi trust`: letting a folder's own skills load. */
#include "cli/output.h"
#include "core/base/text.h"
#include "core/skills/local.h"

static bool ask(const struct local_skills *project)
{
    AUTO_BUF struct buf list = {0};
    AUTO_BUF struct buf reason = {0};
    local_skills_describe(project, &list);
    output_note("%s\n%s", project->folder, buf_text(&list));
    return output_ask("Trust this folder? [y/N] ", &reason);
}

enum status command_trust(const struct arguments *arguments)
{
    const char *folder = arguments->count ? arguments->words[0] : ".";
    struct local_skills *project = local_skills_of(folder);
    struct stat status;
    bool wanted = !arguments->revoke, there = stat(folder, &status) == 0 && S_ISDIR(status.st_mode);
    if (!there && !(project->trusted && arguments->revoke))
        return output_error(STATUS_FAILED, "%s is not a folder", folder);
    if (project->trusted == wanted) {
        output_note("%s is %s trusted.", project->folder, wanted ? "already" : "not");
        return STATUS_OK;
    }
    if (wanted && !arguments->yes && !output_can_ask())
        return output_error(STATUS_FAILED, "there is nobody to ask; --yes trusts %s unseen",
                            project->folder);
    if (wanted && !arguments->yes && !ask(project))
        return output_error(STATUS_FAILED, "%s is not trusted", project->folder);
    struct error err;
    if (!local_skills_trust(project, wanted, &err))
        return output_error(STATUS_FAILED, "%s", err.text);
    output_note(wanted ? "Trusted %s. Its skills load for the personas that name them."
                       : "%s is no longer trusted.",
                project->folder);
    return STATUS_OK;
}
