/* `levi ask`: one turn with a saved persona, streamed to standard output. */
#include <signal.h>
#include <unistd.h>

#include "capabilities/selection.h"
#include "cli/consent.h"
#include "cli/output.h"
#include "cli/printer.h"
#include "core/base/file.h"
#include "core/base/text.h"
#include "core/chat/archive.h"
#include "core/chat/attach.h"
#include "core/chat/turn.h"

enum { MESSAGE_LIMIT = 16 << 20 };

struct asking {
    struct turn_setup setup;
    struct turn *turn;
    struct printer printer;
    int64_t announced_retry;
    struct timer stop;
    bool done;
    enum status status;
};

static void stop(void *context)
{
    struct asking *asking = context;
    if (!asking->done)
        turn_cancel(asking->turn);
}

static void announce_retry(struct asking *asking)
{
    int64_t until;
    const char *reason = turn_retrying(asking->turn, &until);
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

static void changed(void *context)
{
    struct asking *asking = context;
    printer_update(&asking->printer, false);
    if (!output_open())
        timer_start(&asking->stop, 0, stop, asking);
    announce_retry(asking);
}

static void print_ending(struct conversation *conversation, const struct turn_result *result)
{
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
    printer_event(result->outcome == TURN_DONE ? "done" : "error", event);
}

/* Whether to go on, and if so with what allowed. */
static bool may_retry(struct asking *asking, const struct turn_result *result)
{
    if (result->outcome == TURN_NEAR_LIMIT) {
        output_note("levi: %s; the HUD can summarise old turns", result->problem.text);
        return asking->setup.may_fill = true;
    }
    if (result->outcome != TURN_WOULD_MOVE || !output_can_ask())
        return false;
    output_note("levi: %s", result->problem.text);
    return asking->setup.may_move = output_ask("Move it? [y/N] ", NULL);
}

static void ended(void *context, const struct turn_result *result)
{
    static const char *const advice[TURN_TOO_LONG + 1] = {
        [TURN_WOULD_MOVE] = "; pass --yes to move it",
        [TURN_TOO_LONG] = "; send less, or summarise old turns in the HUD"};
    struct asking *asking = context;
    if (may_retry(asking, result)) {
        asking->turn = turn_start(&asking->setup, message_copy(result->message));
        return;
    }
    printer_update(&asking->printer, true);
    timer_stop(&asking->stop);
    asking->done = true;
    if (asking->printer.as_json && !asking->setup.dry_run)
        print_ending(asking->setup.conversation, result);
    if (result->outcome != TURN_DONE && output_open())
        asking->status = output_error(STATUS_FAILED, "%s%s", result->problem.text,
                                      advice[result->outcome] ? advice[result->outcome] : "");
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
        if (!attach_file(message, *path, err)) {
            message_free(message);
            return NULL;
        }
    }
    return message;
}

static struct conversation *choose_conversation(const struct arguments *arguments,
                                                struct error *err)
{
    error_set(err, "there are no personas; make one in the HUD, or import one");
    struct doc *persona = arguments->persona ? doc_find(persona_type, arguments->persona, err)
                                             : selection_get(persona_type);
    if (!persona || !arguments->resume)
        return persona ? conversation_new(persona, CONVERSATION_CHAT) : NULL;
    int64_t id = archive_latest(arguments->persona ? persona : NULL, false);
    error_set(err, "there is no conversation to continue");
    return id ? conversation_open(id, err) : NULL;
}

static enum status run_turn(const struct arguments *arguments, struct conversation *conversation,
                            struct message *message)
{
    if (arguments->dry_run)
        conversation->kind = CONVERSATION_PRIVATE;
    struct caller caller = {
        .persona = conversation->persona, .view = VIEW_SAVED, .conversation = conversation};
    consent_for(&caller, arguments);
    struct asking asking = {
        .setup = {.conversation = conversation,
                  .view = caller.view,
                  .toolbox = caller_toolbox(&caller),
                  .caller = "ask",
                  .model = arguments->model,
                  .may_move = arguments->yes,
                  .dry_run = arguments->dry_run ? print_request : NULL,
                  .changed = changed,
                  .ended = ended,
                  .context = &asking},
        .printer = printer_start(conversation, arguments->json),
    };
    loop_signal(SIGINT, stop, &asking);
    loop_signal(SIGTERM, stop, &asking);
    loop_signal(SIGHUP, stop, &asking);
    asking.turn = turn_start(&asking.setup, message);
    loop_run(&asking.done);
    caller_forget(&caller);
    return asking.status;
}

enum status command_ask(const struct arguments *arguments)
{
    struct error err;
    struct conversation *conversation = choose_conversation(arguments, &err);
    struct message *message = conversation ? read_message(arguments, &err) : NULL;
    enum status status;
    if (!message) {
        status = output_error(STATUS_FAILED, "%s", err.text);
    } else if (!message->parts.count) {
        message_free(message);
        status = output_error(STATUS_USAGE, "give a message, as an argument or on standard input");
    } else {
        status = run_turn(arguments, conversation, message);
    }
    conversation_free(conversation);
    return status;
}
