#include "panels/composer/caption.h"

#include "panels/common/facts.h"
#include "panels/common/marks.h"
#include "panels/composer/input.h"
#include "panels/composer/lines.h"
#include "panels/composer/mentions.h"
#include "panels/projects/coding.h"
#include "tui/shell/shell.h"

static void tick(void *context)
{
    shell_redraw_soon();
}

static void put_note(struct panel *panel, const struct chat *chat)
{
    struct styled *note = &panel->frame.note;
    int64_t until;
    const char *reason = chat->turn ? turn_retrying(chat->turn, &until) : NULL;
    AUTO_BUF struct buf files = {0};
    mentions_list(input_text(), chat_edited(chat), &files);
    AUTO_FREE char *inert = mentions_inert(input_text());
    if (reason) {
        int64_t left = MAX(until - loop_now(), 0);
        styled_format(note, STYLE_WARNING, "retrying in %d s, %s stops: %s",
                      (int)((left + 999) / 1000), keys_in("{^hud.cancel}"), reason);
        if (left)
            timer_start(&((struct composer *)panel->state)->countdown, left % 1000 + 1, tick, NULL);
    } else if (files.length) {
        styled_format(note, STYLE_CODE, "%sattaches %s",
                      chat->rewriting ? "editing an earlier message · " : "", files.data);
    } else if (chat->rewriting) {
        styled_put(note, STYLE_DRAFT,
                   keys_in("editing an earlier message · {composer.send} starts a branch"));
    } else if (inert) {
        styled_format(note, STYLE_WARNING, "@%s stays text; retype the @ to attach it", inert);
    } else if (chat_busy(chat)) {
        styled_format(note, STYLE_ACCENT, "%s · %s stops",
                      chat->summarising || (chat->turn && turn_is_summarising(chat->turn))
                          ? "summarising"
                          : "working",
                      keys_in("{^hud.cancel}"));
    } else if (coding_resumed_in(chat)) {
        styled_put(note, STYLE_ACCENT,
                   keys_in("resumed, and shown when it ends · {^hud.cancel} stops"));
    } else if (chat->conversation->title) {
        styled_put(note, STYLE_MUTED, chat->conversation->title);
    }
}

void caption_put(struct panel *panel, const struct chat *chat)
{
    struct frame *frame = &panel->frame;
    const struct facts *facts = facts_of(chat_persona(chat));
    styled_put(&frame->title, STYLE_ASSISTANT, marks_name(chat_persona(chat)));
    struct doc *project = chat_project(chat);
    if (project)
        styled_format(&frame->title, STYLE_ACCENT, " · coding in %s%s", project->name,
                      doc_exists(project) ? "" : " (deleted)");
    if (project && (facts->trying_draft || draft_changed(project)))
        styled_put(&frame->title, STYLE_DRAFT, " · as saved");
    if (!project && facts->trying_draft)
        styled_put(&frame->title, STYLE_DRAFT, " · trying draft");
    if (!project && !chat->agent.sees_pages)
        styled_put(&frame->title, STYLE_ACCENT, " · as shipped");
    if (((const struct composer *)panel->state)->transcript.away)
        styled_put(&frame->status, STYLE_ACCENT, "↓ more · ");
    if (chat->conversation->usage.input) {
        lines_put_usage(&frame->status, chat->conversation->usage);
        styled_put(&frame->status, STYLE_MUTED, project ? "" : " · ");
    }
    if (!project)
        styled_put(&frame->status, STYLE_MUTED, facts_tools(facts, !chat->agent.sees_pages));
    put_note(panel, chat);
}
