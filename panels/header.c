#include "panels/header.h"

#include "capabilities/holds/waiting.h"
#include "capabilities/mcp/live.h"
#include "panels/common/facts.h"
#include "panels/common/marks.h"
#include "panels/common/stage.h"
#include "panels/composer/chat.h"
#include "panels/projects/coding.h"

void header_breadcrumb(struct styled *out)
{
    struct doc *doc = stage_document();
    if (doc)
        styled_put(out, STYLE_TEXT, marks_name(doc));
}

/* What the last request and its reply took, as the provider counted it. */
static long context_used(struct conversation *conversation)
{
    enum { FURTHEST = 4 };
    for (size_t back = 1; back <= MIN(conversation->length, FURTHEST); back++) {
        const struct message *message = conversation_at(conversation, conversation->length - back);
        if (message->usage.input && message->role == ROLE_ASSISTANT)
            return message->usage.input + message->usage.output;
    }
    return 0;
}

void header_status(struct styled *out)
{
    size_t drafts = drafts_all().count, holds = holds_tally().count;
    if (live_guests())
        styled_format(out, STYLE_AGENT, "◆ %zu guest%s   ", live_guests(), plural(live_guests()));
    if (holds)
        styled_format(out, STYLE_WARNING | STYLE_BOLD, "! %zu held   ", holds);
    if (coding_count(NULL))
        styled_format(out, STYLE_ACCENT, "%zu running   ", coding_count(NULL));
    if (drafts)
        styled_format(out, STYLE_DRAFT, "● %zu draft%s   ", drafts, plural(drafts));
    const struct chat *chat = chat_current();
    if (!chat)
        return;
    const struct facts *facts = facts_of(chat_persona(chat));
    styled_put(out, facts->state == ROUTE_READY ? STYLE_MUTED : STYLE_WARNING, facts->route);
    styled_put(out, STYLE_WARNING, facts->no_tools ? " (no tool support)" : "");
    long used = context_used(chat->conversation);
    if (used)
        styled_format(out, STYLE_MUTED, "   %s%s%s", marks_count(used),
                      facts->context ? "/" : " tok",
                      facts->context ? marks_count(facts->context) : "");
}
