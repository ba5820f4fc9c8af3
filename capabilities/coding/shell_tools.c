/* run_shell: the life of a command. */
#include <unistd.h>

#include "capabilities/coding/coding.h"
#include "capabilities/coding/shell_hold.h"
#include "capabilities/coding/shell_output.h"
#include "core/base/text.h"
#include "core/chat/route.h"
#include "core/loop/child.h"
#include "core/loop/worker.h"
#include "core/projects/jail.h"
#include "core/projects/project.h"
#include "core/store/home.h"

enum { COMPLAINT = 600, NAMED_SECRETS = 5, NOT_FOUND = 127 };
enum { TURN_MS = 100, DYING_MS = 50 };

/* Joins the two streams in order. Whatever then comes on standard error is bubblewrap's own. */
#define WRAPPER "exec 2>&1 </dev/null; \"$0\" -c -- \"$1\"; exit"
/* Bubblewrap dies with us. Without it, a watcher kills the group when our end of the input goes. */
#define WATCHER "exec 3<&0; (read -r _ <&3; kill -KILL 0) >/dev/null 2>&1 & exec 3<&-; "
#define UNATTENDED "TERM=dumb", "NO_COLOR=1", "PAGER=cat", "GIT_TERMINAL_PROMPT=0"

/* It outlives a cancelled call, until the probe, the worker or the child has come back. */
struct command {
    struct call *call; /* NULL once that has ended */
    struct jail jail;
    struct child *child;
    struct shell_output output;
    struct error failure;
    struct timer grace;
    bool confined, built, waiting;
    bool may_live; /* started, and not seen to exit by itself */
};

static VEC(struct command *) commands;

static void command_free(void *context)
{
    struct command *command = context;
    /* A killed bubblewrap is reported a moment before those inside die, and .git needs its guard.
     */
    if (command->may_live && command->confined) {
        command->may_live = false;
        timer_start(&command->grace, DYING_MS, command_free, command);
        return;
    }
    VEC_DROP(commands, command);
    jail_free(&command->jail);
    free(command);
}

static void tidy_projects(void)
{
    VEC_EACH (command, commands) {
        if ((*command)->confined && ((*command)->may_live || (*command)->grace.armed)) {
            poll(NULL, 0, DYING_MS);
            jail_free(&(*command)->jail);
        }
    }
}

static void release(void *context)
{
    struct command *command = context;
    shell_output_free(&command->output);
    command->call = NULL;
    if (command->child)
        child_kill(command->child);
    if (!command->waiting)
        command_free(command);
}

/* Ends a wait. False if the call has gone meanwhile, and with it now the command. */
static bool is_wanted(struct command *command)
{
    command->waiting = false;
    command->child = NULL;
    if (command->call)
        return true;
    command_free(command);
    return false;
}

static void heard(void *context, const char *bytes, size_t length)
{
    struct command *command = context;
    if (command->call)
        shell_output_add(&command->output, bytes, length);
}

static bool mentions(const char *output, const char *const *signs)
{
    while (*signs && !strstr(output, *signs))
        signs++;
    return *signs;
}
#define MENTIONS(output, ...) mentions(output, (const char *const[]){__VA_ARGS__, NULL})

/* A model that does not know of the walls takes them for faults in the project. */
static void explain_walls(const struct command *command, int status, const char *output,
                          struct buf *note)
{
    const string_list *secrets = &command->jail.secrets;
    if (status == NOT_FOUND ||
        (status && MENTIONS(output, "command not found", "Error 127", "rustup")))
        buf_join(note, " ",
                 "Programs under the home folder are out of sight, unless the operator lists "
                 "their folders in the project's `toolchains`.");
    if (MENTIONS(output, "Read-only file system", "resource busy"))
        buf_join(note, " ",
                 "Only the project and " JAIL_SCRATCH " can be written, and .git is read-only.");
    if (status && !command->jail.network &&
        MENTIONS(output, "resolve", "name resolution", "unreachable", "EAI_AGAIN", "connect"))
        buf_join(note, " ",
                 "There is no network, unless the operator turns on the project's `network`.");
    if (secrets->count && MENTIONS(output, "ermission denied", "EACCES")) {
        AUTO_BUF struct buf names = {0};
        for (size_t i = 0; i < MIN(secrets->count, NAMED_SECRETS); i++) {
            buf_put(&names, i ? ", " : "");
            text_adopt(&names, secrets->at[i], strlen(secrets->at[i]));
        }
        AUTO_FREE char *hint =
            xformat("Likely secrets (%s%s) can be read only with `secrets: true`.", names.data,
                    secrets->count > NAMED_SECRETS ? " and more" : "");
        buf_join(note, " ", hint);
    }
}

static void ended(void *context, const struct child_result *result, const struct error *failure)
{
    struct command *command = context;
    command->may_live = result->status < 0;
    if (!is_wanted(command))
        return;
    struct call *call = command->call;
    AUTO_FREE char *output = shell_output_end(&command->output);
    if (!result->started || (command->confined && result->err.length && failure && !*output)) {
        AUTO_BUF struct buf why = {0};
        buf_put(&why, result->started ? "the sandbox did not start: " : failure->text);
        text_adopt(&why, buf_text(&result->err), strcspn(buf_text(&result->err), "\n"));
        call_finish(call, why.data);
        return;
    }
    AUTO_BUF struct buf note = {0};
    if (result->status >= 0)
        json_set_number(call->result, "status", result->status);
    else if (result->late)
        buf_format(&note, "It was killed at its time limit of %g s.", shell_seconds(call));
    else
        buf_put(&note, "It was killed by a signal.");
    json_set_text(call->result, "output", output);
    if (command->confined)
        explain_walls(command, result->status, output, &note);
    if (note.length)
        json_set_text(call->result, "note", note.data);
    call_finish(call, NULL);
}

static void start(struct call *call)
{
    static const char *const outside[] = {UNATTENDED, NULL};
    static const char *const inside[] = {UNATTENDED, "TMPDIR=/tmp",
                                         ("XDG_CACHE_HOME=" JAIL_SCRATCH "/cache"), NULL};
    struct command *command = call->state;
    AUTO_STRINGS string_list environment = {0};
    struct error err;
    route_name_keys();
    if (!environment_for_builds(command->confined ? inside : outside, &environment, &err)) {
        call_finish(call, err.text);
        return;
    }
    /* Models write for bash. */
    const char *shell = access("/bin/bash", X_OK) == 0 ? "/bin/bash" : "/bin/sh";
    const char *words[] = {"/bin/sh", "-c", command->confined ? WRAPPER : WATCHER WRAPPER, shell,
                           json_text(call->arguments, "command")};
    string_list *argv = &command->jail.argv;
    for (size_t i = 0; i < COUNT(words); i++)
        VEC_PUSH(*argv, xstrdup(words[i]));
    VEC_PUSH(*argv, NULL);
    struct child_request request = {
        argv->at,
        environment.at,
        .output_limit = COMPLAINT,
        .limit_ms = (int64_t)(shell_seconds(call) * 1000),
        .folder = command->jail.root.folder,
        .alone = true,
        .tethered = true,
        .heard = heard,
    };
    call->acted = command->waiting = command->may_live = true;
    command->child = child_start(&request, ended, command);
}

static void build(void *context)
{
    struct command *command = context;
    command->built = jail_build(&command->jail, &command->failure);
}

static void built(void *context)
{
    struct command *command = context;
    if (!is_wanted(command))
        return;
    if (command->built) {
        start(command->call);
        return;
    }
    error_prefix(&command->failure, "the sandbox cannot be made");
    call_finish(command->call, command->failure.text);
}

static void await_turn(void *context)
{
    struct command *command = context;
    struct call *call = command->call;
    command->waiting = jail_take_turn(&command->jail);
    if (command->waiting) {
        worker_run(build, built, command);
        return;
    }
    timer_start(&call->timer, TURN_MS, await_turn, command);
    if (!call->progress)
        call_progress(call, "waiting for another command in this project");
}

static void probed(void *context)
{
    struct command *command = context;
    if (!is_wanted(command))
        return;
    struct error why;
    command->confined = jail_works(command->jail.root.folder, &why);
    if (command->confined)
        await_turn(command);
    else
        call_hold_again(command->call, GUARD_UNCONFINED, start,
                        "run the command unconfined, because %s", why.text);
}

static void read_terms(struct jail *jail, const struct call *call)
{
    struct view view = call->caller->view;
    AUTO_FREE char *scratch = xformat("scratch/%s", view.project->id);
    jail->scratch = home_path(scratch);
    jail->network = json_true(shell_terms(view), "network");
    jail->shows_secrets = json_true(call->arguments, "secrets");
    JSON_EACH (toolchain, json_get(shell_terms(view), "toolchains")) {
        const char *path = toolchain->valuestring, *home = getenv("HOME");
        VEC_PUSH(jail->toolchains,
                 home && text_starts(path, "~/") ? xformat("%s%s", home, path + 1) : xstrdup(path));
    }
}

static void start_unconfined(void *call)
{
    start(call);
}

static bool run_shell(struct call *call, struct error *err)
{
    AUTO_FREE char *folder = project_folder(call->caller->view, err);
    struct confine root;
    if (!folder || !confine_open(&root, folder, err))
        return false;
    struct command *command = xmalloc(sizeof *command);
    *command = (struct command){.call = call, .jail.root = root, .output.call = call};
    children_at_end(tidy_projects);
    VEC_PUSH(commands, command);
    call_defer(call, release, command);
    if (call->hold.guards & GUARD_UNCONFINED) {
        timer_start(&call->timer, 0, start_unconfined, call);
        return true;
    }
    read_terms(&command->jail, call);
    command->waiting = true;
    jail_probe(folder, probed, command);
    return true;
}

const struct toolset shell_tools = {
    "seeds/tools/shell",
    (const struct executor[]){{"run_shell", run_shell, shell_weigh}, {0}},
    .implied = coding_implied,
    .available = shell_available,
};
