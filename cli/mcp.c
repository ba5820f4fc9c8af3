/* `levi mcp`: one MCP session on standard input and output, served here or by a running HUD. */
#include <fcntl.h>
#include <signal.h>
#include <unistd.h>

#include "capabilities/mcp/live.h"
#include "capabilities/mcp/serve_stream.h"
#include "cli/consent.h"
#include "cli/output.h"
#include "core/skills/local.h"
#include "core/store/db.h"
#include "core/store/peers.h"

struct serving {
    bool done;
    enum status status;
};

/* A channel closes what it is given, and no file opened later may become one of these. */
static int copy_of(int fd)
{
    return fcntl(fd, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
}

static void over(void *context, const struct error *failure)
{
    *(struct serving *)context = (struct serving){
        true, failure ? output_error(STATUS_FAILED, "%s", failure->text) : STATUS_OK};
}

static void stop(void *context)
{
    over(context, NULL);
}

static void poked(void *context)
{
    struct error err;
    if (!db_replaced()) {
        docs_refresh();
        return;
    }
    serve_cancel_all("the store was replaced");
    if (db_reopen(&err))
        docs_reload();
    else
        over(context, &err);
}

static void report_trouble(void *context)
{
    const char *trouble = db_trouble();
    if (trouble)
        output_note("levi: %s", trouble);
}

static enum status serve(const struct arguments *arguments, const cJSON *choice)
{
    static const struct stream_events events = {.over = over};
    static struct serving serving;
    struct caller terms = {.view = VIEW_SAVED};
    consent_by_options(&terms, arguments);
    struct error err;
    struct session *session = serve_open(terms, choice, &err);
    if (!session)
        return output_error(STATUS_FAILED, "%s", err.text);
    if (!arguments->persona && !arguments->count)
        output_note("levi: publishing personas and maps, but no tools; for those, add --persona "
                    "NAME, or names from `levi list toolbanks`");
    peers_listen(poked, &serving);
    loop_before_wait(report_trouble, NULL);
    loop_signal(SIGINT, stop, &serving);
    loop_signal(SIGTERM, stop, &serving);
    loop_signal(SIGHUP, stop, &serving);
    struct stream *stream =
        stream_open(session, copy_of(STDIN_FILENO), copy_of(STDOUT_FILENO), &events, &serving);
    local_skills_read_ahead();
    loop_run(&serving.done);
    stream_close(stream, "the server was stopped");
    return serving.status;
}

static enum status join(const struct arguments *arguments, const cJSON *choice)
{
    if (arguments->yes || arguments->allow)
        output_note(
            "levi: --yes and --allow do nothing with --live: holds are answered in the HUD");
    struct error err;
    int hud = live_join(choice, &err);
    return hud >= 0 && live_relay(copy_of(STDIN_FILENO), copy_of(STDOUT_FILENO), hud, &err)
               ? STATUS_OK
               : output_error(STATUS_FAILED, "%s", err.text);
}

enum status command_mcp(const struct arguments *arguments)
{
    AUTO_JSON cJSON *choice = json_object();
    json_set_text(choice, "persona", arguments->persona);
    for (size_t i = 0; i < arguments->count; i++)
        json_push(json_array_at(choice, "toolbanks"), json_string(arguments->words[i]));
    if (isatty(STDIN_FILENO))
        output_note("levi: this is for an MCP client to run; Ctrl+D ends it");
    return arguments->live ? join(arguments, choice) : serve(arguments, choice);
}
