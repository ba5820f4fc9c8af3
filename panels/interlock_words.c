#include "panels/interlock_words.h"

#include <time.h>

#include "capabilities/guards.h"
#include "capabilities/holds/shown.h"
#include "capabilities/holds/waiting.h"
#include "core/chat/conversation.h"
#include "panels/common/marks.h"

void interlock_describe(struct styled *out, const cJSON *shown)
{
    const char *authority = shown_text(shown, "authority");
    bool by_other = json_true(shown, "agent") || json_get(shown, "origin");
    AUTO_FREE char *asker = shown_asker(shown);
    styled_put(out, STYLE_ASSISTANT, by_other ? asker : "");
    styled_put(out, STYLE_TEXT, by_other ? " wants to " : "You asked to ");
    styled_format(out, STYLE_STRONG, "%s\n", json_text_or(shown, "summary", ""));
    if (authority) {
        AUTO_BUF struct buf fields = {0};
        for (const char *at = authority; at; at = strstr(at + 1, "\n@@ ")) {
            const char *field = strchr(at, ' ') + 1;
            buf_format(&fields, "%s%.*s", fields.length ? ", " : "", (int)strcspn(field, "\n"),
                       field);
        }
        styled_format(out, STYLE_WARNING, "! This changes its authority: %s\n", fields.data);
    }
    for (unsigned guard = GUARD_AUTHORITY; guard <= GUARD_IN_PERSON; guard <<= 1)
        if (json_long(shown, "guards", 0) & guard)
            styled_format(out, STYLE_WARNING, "! This involves %s.\n", guard_meaning(guard));
    if (shown_is_grave(shown))
        styled_put(out, STYLE_DANGER, "! This is grave: it needs your authenticator's code.\n");
    if (shown_text(shown, "detail"))
        styled_format(out, STYLE_TEXT, "%s\n", json_text(shown, "detail"));
    if (!shown_text(shown, "diff") && !json_true(shown, "complete")) {
        AUTO_FREE char *arguments = json_pretty(json_get(shown, "arguments"));
        styled_put(out, STYLE_CODE, arguments);
    }
}

const char *interlock_put_diff(struct styled *out, const char *diff)
{
    enum { SLICE_BYTES = 128 << 10 };
    size_t length = strnlen(diff, SLICE_BYTES);
    length += strcspn(diff + length, "\n");
    length += diff[length] == '\n';
    AUTO_FREE char *lines = xstrndup(diff, length);
    marks_diff(out, lines);
    return diff + length;
}

/* A time rather than a countdown, which would have to be redrawn. */
static void put_expiry(struct styled *out, const cJSON *hold)
{
    enum { DAY_MS = 24 * 60 * 60 * 1000 };
    int64_t expires = json_long(hold, "expires", 0);
    time_t seconds = expires / 1000;
    struct tm local;
    char clock[32] = "";
    if (localtime_r(&seconds, &local))
        strftime(clock, sizeof clock, expires - loop_wall() < DAY_MS ? "%H:%M" : "%a %H:%M",
                 &local);
    styled_format(out, STYLE_MUTED, "hold %ld, until %s", json_long(hold, "id", 0), clock);
}

void interlock_label(struct frame *frame, const cJSON *hold, const struct call *call)
{
    const cJSON *shown = json_get(hold, "shown");
    const char *project = json_text(shown, "project");
    frame->style = STYLE_WARNING;
    styled_put(&frame->title, STYLE_WARNING | STYLE_BOLD, "Interlock");
    if (project)
        styled_format(&frame->title, STYLE_STRONG, " · %s", project);
    styled_format(&frame->title, STYLE_MUTED, " · %s", json_text_or(shown, "tool", ""));
    /* Runs in one project look alike, and the one on screen may not be the one that asks. */
    const struct conversation *conversation = call ? call->caller->conversation : NULL;
    if (project && conversation && conversation->title)
        styled_format(&frame->note, STYLE_MUTED, "for “%s”", conversation->title);
    if (!call)
        put_expiry(&frame->note, hold);
    if (holds_tally().count > 1)
        styled_format(&frame->status, STYLE_WARNING, "1 of %zu", holds_tally().count);
}
