#include "tui/terminal/clipboard.h"

#include "core/base/base64.h"
#include "core/loop/child.h"
#include "tui/terminal/terminal.h"

/* GNU screen cuts a long control string short, so it gets many short ones. */
enum { SCREEN_PIECE = 76, TMUX_MS = 5000 };

struct copy {
    void (*done)(void *context, bool sent, const char *what_is_known);
    void *context;
};

static void send_to_terminal(const char *text, struct copy copy)
{
    AUTO_BUF struct buf sequence = {0};
    AUTO_BUF struct buf wrapped = {0};
    buf_put(&sequence, "\033]52;c;");
    base64_encode(&sequence, text, strlen(text));
    buf_char(&sequence, '\a');
    bool in_screen = !text_blank(getenv("STY"));
    for (size_t at = 0; in_screen && at < sequence.length; at += SCREEN_PIECE)
        buf_format(&wrapped, "\033P%.*s\033\\", SCREEN_PIECE, sequence.data + at);

    bool sent = terminal_send(in_screen ? &wrapped : &sequence);
    copy.done(copy.context, sent,
              sent ? "Sent to the terminal, which does not say whether it copied it"
                   : "Not copied: the terminal cannot be written to");
}

static void tmux_ended(void *context, const struct child_result *result,
                       const struct error *failure)
{
    AUTO_FREE struct copy *copy = context;
    if (!failure) {
        copy->done(copy->context, true,
                   "In tmux's paste buffer; whether the terminal copied it too is not known");
        return;
    }
    AUTO_BUF struct buf message = {0};
    size_t complaint = strcspn(buf_text(&result->err), "\n");
    buf_put(&message, "Not copied to tmux: ");
    if (complaint)
        text_adopt(&message, result->err.data, complaint);
    else
        buf_put(&message, failure->text);
    copy->done(copy->context, false, message.data);
}

static void send_to_tmux(const char *text, struct copy copy)
{
    static const char *const needed[] = {"TMUX", "TMUX_PANE", "PATH", "LANG", "LC_ALL", "LC_CTYPE"};
    char *environment[COUNT(needed) + 1] = {0};
    size_t count = 0;
    for (size_t i = 0; i < COUNT(needed); i++) {
        const char *value = getenv(needed[i]);
        if (value)
            environment[count++] = xformat("%s=%s", needed[i], value);
    }
    char program[] = "tmux", verb[] = "load-buffer", outward[] = "-w", input[] = "-";
    char *argv[] = {program, verb, outward, input, NULL};
    struct copy *pending = xmalloc(sizeof *pending);
    *pending = copy;
    const struct child *child = child_start(
        &(struct child_request){argv, environment, text, 200, TMUX_MS}, tmux_ended, pending);
    (void)child; /* it is never cancelled */
    while (count)
        free(environment[--count]);
}

void clipboard_copy(const char *text,
                    void (*done)(void *context, bool sent, const char *what_is_known),
                    void *context)
{
    if (strlen(text) > CLIPBOARD_LIMIT) {
        AUTO_FREE char *refusal =
            xformat("Not copied: a copy holds at most %d KiB", CLIPBOARD_LIMIT >> 10);
        done(context, false, refusal);
    } else if (!*text) {
        done(context, false, "There is nothing to copy");
    } else if (strstr(text, TEXT_NUL)) {
        done(context, false, "Not copied: a clipboard cannot hold the text's NUL characters");
    } else if (!text_blank(getenv("TMUX"))) {
        send_to_tmux(text, (struct copy){done, context});
    } else if (terminal_basic()) {
        done(context, false, "Not copied: a terminal of this type has no clipboard");
    } else {
        send_to_terminal(text, (struct copy){done, context});
    }
}
