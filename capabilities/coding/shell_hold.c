#include "capabilities/coding/shell_hold.h"

#include "capabilities/coding/coding.h"
#include "core/base/text.h"
#include "core/projects/jail.h"
#include "core/projects/project.h"

enum { USUAL_SECONDS = 120 };

const cJSON *shell_terms(struct view view)
{
    return doc_authority(view.project, view);
}

bool shell_available(const struct tool *tool, struct view view, struct error *err)
{
    return coding_available(tool, view, err) &&
           (json_true(shell_terms(view), "shell") ||
            fail(err,
                 "shell is off for project \"%s\"; the operator turns it on with `shell: true` in "
                 "the project, in the Projects tab",
                 view.project->name));
}

double shell_seconds(const struct call *call)
{
    return json_number(call->arguments, "timeout", USUAL_SECONDS);
}

/* Each line is marked, so that none can pass for our own words. */
static void show_command(struct buf *detail, const char *command)
{
    buf_put(detail, "$ ");
    for (; *command; command++) {
        buf_char(detail, *command);
        if (*command == '\n')
            buf_put(detail, "> ");
    }
    buf_put(detail, "\n\n");
}

static bool is_plain(const char *command)
{
    while (*command == '\n' || (unsigned char)*command >= ' ')
        command++;
    return !*command;
}

static void describe_confinement(struct call *call, const char *folder)
{
    const cJSON *project = shell_terms(call->caller->view);
    struct buf *detail = &call->hold.detail;
    buf_format(detail,
               "Confined: it writes only in %s and a scratch folder, .git is read-only, and your "
               "home is out of sight",
               folder);
    if (json_count(json_get(project, "toolchains"))) {
        buf_put(detail, " except ");
        json_join(detail, json_get(project, "toolchains"), ", ");
    }
    buf_put(detail,
            json_true(project, "network") ? ". It CAN reach the network." : ". No network.");
    if (json_true(call->arguments, "secrets")) {
        call->hold.guards |= GUARD_SECRETS;
        buf_put(detail, " It CAN read the project's secrets, such as .env.");
    }
}

bool shell_weigh(struct call *call, struct error *err)
{
    const char *line = json_text(call->arguments, "command");
    if (text_blank(line) || strstr(line, TEXT_NUL))
        return fail(err, "command: must not be blank, or hold a NUL");
    AUTO_FREE char *folder = project_folder(call->caller->view, err);
    if (!folder)
        return false;
    struct error why;
    bool confined = jail_works(folder, &why);
    buf_format(&call->hold.summary, "run %s command in project \"%s\"",
               confined ? "a" : "an unconfined", call->caller->view.project->name);
    show_command(&call->hold.detail, line);
    /* Only as JSON is a control character spelt out. */
    call->hold.complete = is_plain(line);
    if (confined) {
        describe_confinement(call, folder);
    } else {
        call->hold.guards |= GUARD_UNCONFINED;
        buf_format(&call->hold.detail,
                   "UNCONFINED, because %s. It starts in %s, and can do all that you can.",
                   why.text, folder);
    }
    buf_format(&call->hold.detail, "\nIt has %g s. Undo does not cover what it does.",
               shell_seconds(call));
    return true;
}
