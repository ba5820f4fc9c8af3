#include "panels/common/marks.h"

#include <stdio.h>
#include <time.h>

#include "core/docs/diff.h"

static const char *sign_of(struct doc *doc, const char *path)
{
    return !draft_differs(doc, path) ? "" : draft_by_agent(doc, path) ? "◆" : "●";
}

enum style marks_style(struct doc *doc, const char *path, enum style otherwise)
{
    return draft_by_agent(doc, path) ? STYLE_AGENT : otherwise;
}

void marks_put(struct pen *pen, struct doc *doc, const char *path)
{
    const char *sign = sign_of(doc, path);
    pen_put(pen, marks_style(doc, path, STYLE_DRAFT), *sign ? sign : " ");
    pen_put(pen, STYLE_TEXT, " ");
}

void marks_status(struct styled *out, struct doc *doc, const char *path)
{
    if (draft_differs(doc, path))
        styled_format(out, marks_style(doc, path, STYLE_DRAFT), "%s %s", sign_of(doc, path),
                      draft_by_agent(doc, path) ? "by an agent" : "unsaved");
}

const char *marks_name(struct doc *doc)
{
    return json_text_or(draft_body(doc), "name", doc->name);
}

void marks_diff(struct styled *out, const char *diff)
{
    for (size_t length; *diff; diff += length + (diff[length] == '\n')) {
        length = strcspn(diff, "\n");
        enum style style = *diff == '+' ? STYLE_ADDED : *diff == '-' ? STYLE_REMOVED : STYLE_MUTED;
        if (*diff == '@') {
            styled_add(out, STYLE_HEADING, diff + 3, length - 3);
        } else {
            size_t indent = strspn(diff + 1, " ");
            styled_format(out, style, "%c %*s", *diff, (int)indent, "");
            styled_hang(out);
            styled_add(out, style, diff + 1 + indent, length - 1 - indent);
        }
        styled_put(out, STYLE_TEXT, "\n");
    }
}

void marks_put_time(struct pen *pen, int64_t milliseconds)
{
    enum { RECENT_MS = 20 * 3600 * 1000 };
    time_t then = (time_t)(milliseconds / 1000);
    struct tm local;
    char text[32] = "";
    if (localtime_r(&then, &local))
        strftime(text, sizeof text, loop_wall() - milliseconds < RECENT_MS ? "%H:%M" : "%F %H:%M",
                 &local);
    pen_right(pen, STYLE_MUTED, "%s", text);
}

void marks_duration(struct styled *out, enum style style, int64_t ms)
{
    if (ms < 1000)
        styled_format(out, style, "%d ms", (int)ms);
    else
        styled_format(out, style, "%.1f s", (double)ms / 1e3);
}

bool marks_cancelled(const char *refusal)
{
    const char *reason = strstr(refusal, ": ");
    return reason && text_starts(reason + 2, "the operator cancelled");
}

void marks_divide(struct canvas *canvas)
{
    canvas_fill(canvas_inset(canvas_take_left(canvas, 3), 1, 0), STYLE_FRAME, U'│');
}

const char *marks_count(long count)
{
    static char texts[4][32];
    static size_t next;
    char *text = texts[next++ % COUNT(texts)];
    if (count < 1000)
        snprintf(text, sizeof *texts, "%ld", count);
    else if (count < 1000000 && count % 4096 == 0 && count % 1000) /* a context window */
        snprintf(text, sizeof *texts, "%ldk", count / 1024);
    else if (count < 1000000)
        snprintf(text, sizeof *texts, "%.*fk", count < 9950, (double)count / 1e3);
    else
        snprintf(text, sizeof *texts, "%.1fM", (double)count / 1e6);
    return text;
}

void marks_value(struct buf *out, const cJSON *value)
{
    const char *mode = json_text(value, "mode");
    const cJSON *tools = json_get(value, "tools");
    if (text_same(mode, "allow")) {
        buf_put(out, json_first(tools) ? "only " : "no tools");
        json_join(out, tools, ", ");
    } else if (mode) {
        bool except = text_same(mode, "deny") && json_first(tools);
        buf_put(out, except ? "all but " : "all tools");
        json_join(out, except ? tools : NULL, ", ");
    } else if (cJSON_IsString(value)) {
        buf_put(out, value->valuestring);
    } else if (cJSON_IsArray(value)) {
        json_join(out, value, ", ");
    } else if (value) {
        AUTO_FREE char *text = json_print(value);
        buf_put(out, text);
    }
}

struct marked_lines marks_agent_lines(struct doc *doc, const char *field)
{
    struct marked_lines lines = {0};
    if (!draft_by_agent(doc, field))
        return lines;
    const char *text = json_text_or(draft_body(doc), field, "");
    AUTO_DIFF struct diff diff = diff_lines(json_text_or(draft_trusted(doc), field, ""), text);
    VEC_EACH (line, diff.lines) {
        if (line->mark != '+')
            continue;
        size_t start = (size_t)(line->text - text);
        VEC_PUSH(lines, (struct marked_line){start, start + line->length});
    }
    return lines;
}
