#include "panels/trials/reply.h"

#include "panels/common/marks.h"
#include "panels/composer/lines.h"
#include "tui/shell/shell.h"

enum { LONGEST_FENCE = 32 }; /* the most that md4c takes */
enum { BYTES_A_FRAME = 1 << 17 };

/* As one span of code, whatever line ends and backticks it holds. */
static void put_code(struct buf *out, const char *text)
{
    AUTO_BUF struct buf fence = {0};
    do
        buf_char(&fence, '`');
    while (strstr(text, fence.data) && fence.length < LONGEST_FENCE);
    buf_format(out, "%s ", fence.data);
    for (; *text; text++)
        buf_add(out, *text == '\n' || *text == '\r' ? " " : text, 1);
    buf_format(out, " %s", fence.data);
}

static void copy_part(struct reply *reply, const struct message *message, const struct part *part)
{
    const char *text = buf_text(&part->text);
    bool of_a_tool = part->kind == PART_CALL || part->kind == PART_RESULT;
    if (!of_a_tool && (part->kind != PART_TEXT || part->text.length <= reply->byte))
        return;
    if (!reply->byte && reply->text.length)
        buf_put(&reply->text, "\n\n");
    if (of_a_tool) {
        buf_format(&reply->text, "*%s %s:* ",
                   part->kind == PART_CALL ? "calls" : "canned answer of", part->tool);
        put_code(&reply->text, text);
    } else if (message->role == ROLE_USER) {
        buf_format(&reply->text, "**you:** %s\n\n---", text);
    } else {
        buf_put(&reply->text, text + reply->byte);
    }
    reply->byte = part->text.length;
}

/* False when it had to stop at something that may still grow. */
static bool copy_message(struct reply *reply, const struct message *message)
{
    bool streaming = message->status == MESSAGE_STREAMING;
    for (; reply->part < message->parts.count; reply->part++, reply->byte = 0) {
        const struct part *part = &message->parts.at[reply->part];
        if (streaming && part->kind == PART_CALL)
            return false;
        copy_part(reply, message, part);
        if (streaming && part == &VEC_LAST(message->parts))
            return false;
    }
    return !streaming;
}

void reply_update(struct reply *reply, const struct attempt *attempt, bool asked, int width)
{
    struct conversation *conversation = attempt->conversation;
    if (!reply->markdown)
        reply->markdown = markdown_new();
    reply->message = MAX(reply->message, asked ? 0 : attempt->first_reply);
    while (conversation && reply->message < conversation->length &&
           copy_message(reply, conversation_at(conversation, reply->message)) &&
           reply->message + 1 < conversation->length) {
        reply->message++;
        reply->part = 0;
    }
    size_t laid = reply->width == width ? reply->laid : 0;
    reply->laid = MIN(laid + BYTES_A_FRAME, reply->text.length);
    reply->width = width;
    markdown_update(reply->markdown, buf_text(&reply->text), reply->laid, width);
    if (reply->laid < reply->text.length)
        shell_redraw_soon();
}

void reply_free(struct reply *reply)
{
    if (reply->markdown)
        markdown_free(reply->markdown);
    buf_free(&reply->text);
    *reply = (struct reply){0};
}

void reply_put_figures(struct styled *out, const struct attempt *attempt)
{
    if (attempt->state != ATTEMPT_DONE) {
        styled_put(out, STYLE_MUTED, attempt->state == ATTEMPT_SKIPPED ? "stopped" : "answering…");
        return;
    }
    marks_duration(out, STYLE_MUTED, attempt->total_ms);
    styled_put(out, STYLE_MUTED, " · ");
    lines_put_usage(out, attempt->usage);
}
