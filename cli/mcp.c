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
    struct session *session;
    struct stream *stream;
};

/* A channel closes what it is given, and no file opened later may become one of these. */
static int copy_of(int fd)
{
    return fcntl(fd, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
}

static void over(void *context, const struct error *failure)
{
    struct serving *serving = context;
    serving->done = true;
    serving->status = failure ? output_error(STATUS_FAILED, "%s", failure->text) : STATUS_OK;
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

static void hear_client(void *context)
{
    static const struct stream_events events = {.over = over};
    struct serving *serving = context;
    serving->stream = stream_open(serving->session, copy_of(STDIN_FILENO), copy_of(STDOUT_FILENO),
                                  &events, serving);
}

static bool has_skills(const char *name)
{
    struct doc *persona = name ? doc_find(persona_type, name, NULL) : NULL;
    return persona && json_first(json_get(doc_saved(persona), "skills"));
}

static enum status serve(const struct arguments *arguments, const cJSON *choice)
{
    static struct serving serving;
    struct caller terms = {.view = VIEW_SAVED};
    consent_by_options(&terms, arguments);
    struct error err;
    serving.session = serve_open(terms, choice, &err);
    if (!serving.session)
        return output_error(STATUS_FAILED, "%s", err.text);
    if (!arguments->persona && !arguments->count)
        output_note("levi: publishing personas and maps, but no tools; for those, add --persona "
                    "NAME, or names from `levi list toolbanks`");
    peers_listen(poked, &serving);
    loop_before_wait(output_store_trouble, NULL);
    loop_signal(SIGINT, stop, &serving);
    loop_signal(SIGTERM, stop, &serving);
    loop_signal(SIGHUP, stop, &serving);
    local_skills_read_ahead();
    /* Its first answer would otherwise read all that is left of them in one pass. */
    if (has_skills(arguments->persona))
        local_skills_when_read(hear_client, &serving);
    else
        hear_client(&serving);
    loop_run(&serving.done);
    if (serving.stream)
        stream_close(serving.stream, "the server was stopped");
    else
        serve_close(serving.session, NULL);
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
