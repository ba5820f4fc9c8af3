#include "cli/ask.h"

#include <signal.h>
#include <unistd.h>

#include "capabilities/coding/coding.h"
#include "capabilities/coding/undo.h"
#include "capabilities/job.h"
#include "capabilities/selection.h"
#include "cli/consent.h"
#include "cli/output.h"
#include "cli/printer.h"
#include "core/base/file.h"
#include "core/base/text.h"
#include "core/chat/attach.h"
#include "core/projects/project.h"

enum { MESSAGE_LIMIT = 16 << 20 };

struct asking {
    struct job *job;
    struct printer printer;
    int64_t announced_retry, printed_event;
    struct timer stop;
    bool done;
    enum status status;
};

static void stop(void *context)
{
    struct asking *asking = context;
    job_cancel(asking->job);
}

static void announce_retry(struct asking *asking)
{
    int64_t until;
    const char *reason = turn_retrying(asking->job->turn, &until);
    if (!reason || until == asking->announced_retry)
        return;
    asking->announced_retry = until;
    double seconds = (double)MAX(until - loop_now(), 0) / 1000;
    output_note("levi: %s; trying again in %.1f s", reason, seconds);
    if (asking->printer.as_json) {
        cJSON *event = json_object();
        json_set_text(event, "message", reason);
        json_set_number(event, "seconds", seconds);
        printer_event("retry", event);
    }
}

/* What commands have written since it last looked. */
static void print_output(struct asking *asking)
{
    if (!asking->job->conversation->project)
        return;
    AUTO_JSON cJSON *texts = coding_output(asking->job->run, &asking->printed_event);
    JSON_EACH (text, texts) {
        if (asking->printer.as_json) {
            cJSON *event = json_object();
            json_set_text(event, "text", text->valuestring);
            printer_event("output", event);
        } else {
            output_aside(text->valuestring);
        }
    }
}

static void changed(struct job *job)
{
    struct asking *asking = job->setup.context;
    print_output(asking);
    printer_update(&asking->printer, false);
    if (!output_open())
        timer_start(&asking->stop, 0, stop, asking);
    announce_retry(asking);
}

static void progressed(const struct call *call)
{
    changed((struct job *)call->caller);
}

static void print_ending(const struct job *job)
{
    struct conversation *conversation = job->conversation;
    const struct turn_result *result = &job->result;
    const struct message *reply = result->fruitless ? NULL : conversation_head(conversation);
    if (reply && reply->role == ROLE_TOOL)
        reply = conversation_at(conversation, conversation->length - 2);
    cJSON *event = json_object();
    if (result->outcome != TURN_DONE)
        json_set_text(event, "message", result->problem.text);
    if (conversation->id)
        json_set_number(event, "conversation", (double)conversation->id);
    json_set_text(event, "model", reply ? reply->model : NULL);
    json_set(event, "usage", usage_to_json(result->usage));
    if (conversation->project && job->run) {
        AUTO_FREE char *summary = coding_summary(job->run);
        json_set_number(event, "run", (double)job->run);
        json_set(event, "files", undo_files(job->run));
        json_set_text(event, "summary", summary);
    }
    printer_event(result->outcome == TURN_DONE ? "done" : "error", event);
}

static void print_changes(const struct job *job)
{
    AUTO_JSON cJSON *files = undo_files(job->run);
    AUTO_FREE char *summary = coding_summary(job->run);
    output_note("%s", summary);
    if (!json_first(files))
        return;
    JSON_EACH (file, files)
        output_note("  %-8s %s  +%ld -%ld", json_text_or(file, "change", ""),
                    json_text_or(file, "path", ""), json_long(file, "added", 0),
                    json_long(file, "removed", 0));
    AUTO_FREE char *folder = project_folder(job->caller.view, NULL);
    if (folder)
        output_note("In %s", folder);
    output_note("To undo: levi runs %lld --undo", (long long)job->run);
}

static bool may_go_on(struct job *job, const struct turn_result *result)
{
    if (result->outcome == TURN_NEAR_LIMIT) {
        output_note("levi: %s; the HUD can summarise old turns", result->problem.text);
        return true;
    }
    if (!output_can_ask())
        return false;
    output_note("levi: %s", result->problem.text);
    return output_ask("Move it? [y/N] ", NULL);
}

static void ended(struct job *job)
{
    static const char *const advice[TURN_TOO_LONG + 1] = {
        [TURN_WOULD_MOVE] = "; pass --yes to move it",
        [TURN_TOO_LONG] = "; send less, or summarise old turns in the HUD"};
    struct asking *asking = job->setup.context;
    const struct turn_result *result = &job->result;
    print_output(asking);
    /* A reply that a resumed run had set aside is back, and is no news. */
    if (result->fruitless)
        asking->printer.message = job->conversation->length;
    printer_update(&asking->printer, true);
    timer_stop(&asking->stop);
    asking->done = true;
    if (asking->printer.as_json && !job->setup.dry_run)
        print_ending(job);
    if (result->outcome == TURN_DONE && result->tools_refused)
        output_note("levi: the server refused tools for this model, so it was offered none");
    if (result->outcome != TURN_DONE && output_open())
        asking->status = output_error(STATUS_FAILED, "%s%s", result->problem.text,
                                      advice[result->outcome] ? advice[result->outcome] : "");
    if (!asking->printer.as_json && job->conversation->project && job->run)
        print_changes(job);
}

static void print_request(void *context, const struct prompt *prompt)
{
    struct request request = prompt_request(prompt);
    AUTO_JSON cJSON *description = exchange_describe(prompt->endpoint, &request);
    output_json(description);
}

static struct message *read_message(const struct arguments *arguments, struct error *err)
{
    AUTO_BUF struct buf bytes = {0};
    AUTO_BUF struct buf piped = {0};
    for (size_t i = 0; i < arguments->count; i++)
        buf_join(&bytes, " ", arguments->words[i]);
    if ((!isatty(STDIN_FILENO) && !file_read_fd(STDIN_FILENO, MESSAGE_LIMIT, &piped, err)) ||
        !attach_check_text(&piped, err)) {
        error_prefix(err, "standard input");
        return NULL;
    }
    buf_put(&bytes, bytes.length && piped.length ? "\n\n" : "");
    buf_add(&bytes, piped.data, piped.length);
    AUTO_BUF struct buf text = {0};
    text_adopt(&text, bytes.data, bytes.length);
    struct message *message =
        text_blank(text.data) ? message_new(ROLE_USER) : message_saying(text.data);
    VEC_EACH (path, arguments->files) {
        if (!attach_file(message, *path, *path, err)) {
            message_free(message);
            return NULL;
        }
    }
    return message;
}

static struct job_setup setup_for(const struct arguments *arguments, struct asking *asking)
{
    struct caller terms = {0};
    consent_for(&terms, arguments);
    return (struct job_setup){.origin = "ask",
                              .model = arguments->model,
                              .consent = terms.consent,
                              .allow = terms.allow,
                              .may_move = arguments->yes,
                              .dry_run = arguments->dry_run ? print_request : NULL,
                              .progressed = progressed,
                              .changed = changed,
                              .may_go_on = may_go_on,
                              .ended = ended,
                              .context = asking};
}

static enum status follow(const struct arguments *arguments, struct asking *asking)
{
    asking->printer = printer_start(asking->job->conversation, arguments->json);
    if (asking->job->conversation->project)
        cJSON_Delete(coding_output(asking->job->run, &asking->printed_event));
    loop_signal(SIGINT, stop, asking);
    loop_signal(SIGTERM, stop, asking);
    loop_signal(SIGHUP, stop, asking);
    loop_run(&asking->done);
    job_free(asking->job);
    return asking->status;
}

enum status ask_in(const struct arguments *arguments, struct doc *project, struct doc *persona,
                   int64_t conversation)
{
    struct error err;
    struct message *message = read_message(arguments, &err);
    if (!message)
        return output_error(STATUS_FAILED, "%s", err.text);
    if (!message->parts.count) {
        message_free(message);
        return output_error(STATUS_USAGE, "give a message, as an argument or on standard input");
    }
    struct asking asking = {0};
    struct job_setup setup = setup_for(arguments, &asking);
    setup.project = project;
    setup.persona = persona;
    setup.conversation = conversation;
    setup.origin = project ? "run" : setup.origin;
    asking.job = job_start(&setup, message, &err);
    return asking.job ? follow(arguments, &asking) : output_error(STATUS_FAILED, "%s", err.text);
}

enum status ask_resume(const struct arguments *arguments, int64_t run)
{
    struct error err;
    struct asking asking = {0};
    struct job_setup setup = setup_for(arguments, &asking);
    asking.job = job_resume(&setup, run, &err);
    return asking.job ? follow(arguments, &asking) : output_error(STATUS_FAILED, "%s", err.text);
}

enum status command_ask(const struct arguments *arguments)
{
    struct error err;
    error_set(&err, "there are no personas; make one in the HUD, or import one");
    struct doc *persona = arguments->persona ? doc_find(persona_type, arguments->persona, &err)
                                             : selection_get(persona_type);
    if (!persona)
        return output_error(STATUS_FAILED, "%s", err.text);
    int64_t latest =
        arguments->continues ? job_latest(NULL, arguments->persona ? persona : NULL) : 0;
    if (arguments->continues && !latest)
        return output_error(STATUS_FAILED, "there is no conversation to continue");
    return ask_in(arguments, NULL, persona, latest);
}
