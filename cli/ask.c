/* `levi ask`: one turn with a saved persona, streamed to standard output. */
#include <signal.h>
#include <unistd.h>

#include "capabilities/selection.h"
#include "cli/consent.h"
#include "cli/output.h"
#include "core/base/file.h"
#include "core/base/text.h"
#include "core/chat/turn.h"

enum { MESSAGE_LIMIT = 16 << 20 };

struct asking {
    struct conversation *conversation;
    struct turn *turn;
    size_t message, part, byte; /* how far it has been printed */
    bool line_open;
    int64_t announced_retry;
    struct timer stop;
    bool done;
    enum status status;
};

static void end_line(struct asking *asking)
{
    if (asking->line_open)
        output_text("\n");
    asking->line_open = false;
}

static void print_part(struct asking *asking, const struct message *message, bool growing)
{
    const struct part *part = &message->parts.at[asking->part];
    size_t end = part->text.length;
    if (part->kind == PART_RESULT && !asking->byte)
        output_note("[%s%s%s]", part->tool, part->refused ? ": " : "",
                    part->refused ? buf_text(&part->text) : "");
    /* A CR may be half of a line end, which must be judged whole. */
    if (growing && end && part->text.data[end - 1] == '\r')
        end--;
    if (part->kind == PART_TEXT && end > asking->byte) {
        output_bytes(part->text.data + asking->byte, end - asking->byte);
        asking->line_open = part->text.data[end - 1] != '\n';
    }
    asking->byte = MAX(end, asking->byte);
}

static void print_news(void *context)
{
    struct asking *asking = context;
    for (; asking->message < asking->conversation->messages.count; asking->message++) {
        const struct message *message = asking->conversation->messages.at[asking->message];
        bool last = asking->message + 1 == asking->conversation->messages.count;
        for (; asking->part < message->parts.count; asking->part++, asking->byte = 0) {
            bool tail = last && asking->part + 1 == message->parts.count;
            print_part(asking, message, tail && message->status == MESSAGE_STREAMING);
            if (tail)
                return;
        }
        if (last)
            return;
        end_line(asking);
        asking->part = 0;
    }
}

static void stop(void *context)
{
    struct asking *asking = context;
    if (!asking->done)
        turn_cancel(asking->turn);
}

static void changed(void *context)
{
    struct asking *asking = context;
    print_news(asking);
    if (!output_open())
        timer_start(&asking->stop, 0, stop, asking);
    int64_t until;
    const char *reason = turn_retrying(asking->turn, &until);
    if (reason && until != asking->announced_retry)
        output_note("levi: %s; trying again in %.1f s", reason,
                    (double)MAX(until - loop_now(), 0) / 1000);
    asking->announced_retry = until;
}

static void ended(void *context, const struct turn_result *result)
{
    struct asking *asking = context;
    print_news(asking);
    end_line(asking);
    timer_stop(&asking->stop);
    asking->done = true;
    if (result->outcome != TURN_DONE && output_open())
        asking->status = output_error(STATUS_FAILED, "%s", result->problem.text);
}

static bool read_message(const struct arguments *arguments, struct buf *message, struct error *err)
{
    AUTO_BUF struct buf bytes = {0};
    AUTO_BUF struct buf piped = {0};
    for (size_t i = 0; i < arguments->count; i++)
        buf_join(&bytes, " ", arguments->words[i]);
    if (!isatty(STDIN_FILENO) && !file_read_fd(STDIN_FILENO, MESSAGE_LIMIT, &piped, err))
        return fail_in(err, "standard input");
    size_t valid = text_valid(buf_text(&piped), piped.length);
    if (valid < piped.length)
        return fail(err, "standard input is not UTF-8 text (see byte %zu); convert it with iconv",
                    valid + 1);
    size_t mark = text_starts(buf_text(&piped), "\xef\xbb\xbf") ? 3 : 0;
    buf_put(&bytes, bytes.length && piped.length > mark ? "\n\n" : "");
    buf_add(&bytes, buf_text(&piped) + mark, piped.length - mark);
    text_adopt(message, bytes.data, bytes.length);
    return true;
}

enum status command_ask(const struct arguments *arguments)
{
    struct error err = {"there are no personas; make one in the HUD, or import one"};
    struct doc *persona = arguments->persona ? doc_find(persona_type, arguments->persona, &err)
                                             : selection_get(persona_type);
    AUTO_BUF struct buf message = {0};
    if (!persona || !read_message(arguments, &message, &err))
        return output_error(STATUS_FAILED, "%s", err.text);
    if (text_blank(message.data))
        return output_error(STATUS_USAGE, "give a message, as an argument or on standard input");

    struct asking asking = {conversation_new(persona), .message = 1};
    struct caller caller = {.persona = persona,
                            .view = VIEW_SAVED,
                            .consent = consent_for(arguments),
                            .conversation = asking.conversation};
    struct turn_setup setup = {.conversation = asking.conversation,
                               .view = caller.view,
                               .toolbox = caller_toolbox(&caller),
                               .caller = "ask",
                               .changed = changed,
                               .ended = ended,
                               .context = &asking};
    loop_signal(SIGINT, stop, &asking);
    loop_signal(SIGTERM, stop, &asking);
    loop_signal(SIGHUP, stop, &asking);
    asking.turn = turn_start(&setup, message.data);
    loop_run(&asking.done);
    conversation_free(asking.conversation);
    return asking.status;
}
