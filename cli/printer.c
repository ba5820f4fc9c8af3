#include "cli/printer.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include "cli/output.h"
#include "core/base/text.h"
#include "tui/markdown/markdown.h"

enum { USUAL_WIDTH = 80 };

struct printer printer_start(struct conversation *conversation, bool as_json)
{
    struct printer printer = {conversation, as_json, .message = conversation->length};
    struct winsize size = {0};
    if (!as_json && ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0)
        printer.width = size.ws_col ? size.ws_col : USUAL_WIDTH;
    return printer;
}

void printer_event(const char *type, cJSON *event)
{
    AUTO_JSON cJSON *line = json_object();
    json_set_text(line, "type", type);
    while (event->child) {
        cJSON *member = cJSON_DetachItemViaPointer(event, event->child);
        json_push(line, member);
    }
    cJSON_Delete(event);
    AUTO_FREE char *text = json_print(line);
    output_format("%s\n", text);
}

static void print_event(const struct part *part, size_t from, bool whole)
{
    static const char *const types[] = {"text", "reasoning", "tool_call", "tool_result"};
    bool streams = part->kind == PART_TEXT || part->kind == PART_REASONING;
    if (streams ? from == part->text.length : !whole)
        return;
    cJSON *event = json_object();
    json_set_text(event, "id", part->call_id);
    json_set_text(event, "tool", part->tool);
    json_set_text(event, part->kind == PART_CALL ? "arguments" : "text",
                  buf_text(&part->text) + (streams ? from : 0));
    if (part->kind == PART_RESULT)
        json_set_bool(event, "refused", part->refused);
    printer_event(types[part->kind], event);
}

static void print_markdown(struct printer *printer, const struct part *part, bool whole)
{
    if (!printer->markdown)
        printer->markdown = markdown_new();
    markdown_update(printer->markdown, buf_text(&part->text), part->text.length, printer->width);
    AUTO_BUF struct buf rows = {0};
    printer->row = markdown_print(printer->markdown, printer->row, whole, &rows);
    output_styled(&rows);
}

static void close_part(struct printer *printer)
{
    if (printer->markdown)
        markdown_free(printer->markdown);
    printer->markdown = NULL;
    printer->byte = printer->row = 0;
    printer->part++;
}

/* A coding run's calls are named as they are made, so that a command comes before its output. */
static void print_call(const struct part *call)
{
    enum { SHOWN_BYTES = 160 };
    AUTO_JSON cJSON *arguments = json_parse(buf_text(&call->text), NULL);
    const char *subject =
        json_text_or(arguments, "command",
                     json_text_or(arguments, "pattern", json_text_or(arguments, "path", "")));
    size_t length = text_fit(subject, MIN(strcspn(subject, "\r\n"), SHOWN_BYTES));
    output_note("[%s%s%.*s%s]", call->tool, *subject ? " " : "", (int)length, subject,
                subject[length] ? " …" : "");
}

static void print_part(struct printer *printer, const struct part *part, bool whole)
{
    if (printer->as_json) {
        print_event(part, printer->byte, whole);
    } else if (part->kind == PART_CALL && printer->conversation->project) {
        output_text(printer->line_open ? "\n" : "");
        printer->line_open = false;
        print_call(part);
    } else if (part->kind == PART_RESULT && (part->refused || !printer->conversation->project)) {
        output_note("[%s%s%s]", part->tool, part->refused ? ": " : "",
                    part->refused ? buf_text(&part->text) : "");
    } else if (part->kind == PART_TEXT && printer->width) {
        print_markdown(printer, part, whole);
    } else if (part->kind == PART_TEXT && part->text.length > printer->byte) {
        output_bytes(part->text.data + printer->byte, part->text.length - printer->byte);
        printer->line_open = part->text.data[part->text.length - 1] != '\n';
    }
    printer->byte = part->text.length;
}

static void print_cut(const struct printer *printer, const struct message *cut)
{
    if (!printer->as_json) {
        output_note("[the context was full, so a summary now stands for the first %zu messages]",
                    cut->first_kept);
        return;
    }
    AUTO_FREE char *text = message_text(cut);
    cJSON *event = json_object();
    json_set_text(event, "text", text);
    json_set_number(event, "messages", (double)cut->first_kept);
    printer_event("summary", event);
}

/* False when it had to stop at a part that may still grow. */
static bool print_message(struct printer *printer, const struct message *message)
{
    bool streaming = message->status == MESSAGE_STREAMING;
    if (message->role == ROLE_CUT && !printer->part) {
        print_cut(printer, message);
        printer->part = SIZE_MAX;
    }
    for (; message->role != ROLE_USER && printer->part < message->parts.count;
         close_part(printer)) {
        const struct part *part = &message->parts.at[printer->part];
        /* Calls may arrive side by side, and those of a reply that was cut off never run. */
        bool whole = !streaming || (part->kind != PART_CALL && part != &VEC_LAST(message->parts));
        if (part->kind != PART_CALL || message->status == MESSAGE_COMPLETE)
            print_part(printer, part, whole);
        if (!whole)
            return false;
    }
    return !streaming;
}

void printer_update(struct printer *printer, bool ended)
{
    struct conversation *conversation = printer->conversation;
    while (printer->message < conversation->length &&
           print_message(printer, conversation_at(conversation, printer->message))) {
        if (printer->line_open)
            output_text("\n");
        printer->line_open = false;
        if (printer->message + 1 == conversation->length && !ended)
            return;
        printer->message++;
        printer->part = 0;
    }
    if (ended)
        close_part(printer);
}
