#include "panels/header.h"

#include "panels/common/facts.h"
#include "panels/common/marks.h"
#include "panels/common/stage.h"
#include "panels/composer/chat.h"

void header_breadcrumb(struct styled *out)
{
    struct doc *doc = stage_document();
    if (doc)
        styled_put(out, STYLE_TEXT, marks_name(doc));
}

/* What the last request and its reply took, as the provider counted it. */
static long context_used(const struct conversation *conversation)
{
    for (size_t i = conversation->messages.count; i--;) {
        struct usage usage = conversation->messages.at[i]->usage;
        if (usage.input)
            return usage.input + usage.output;
    }
    return 0;
}

void header_status(struct styled *out)
{
    size_t drafts = drafts_all().count, holds = gate_holds().count;
    if (holds)
        styled_format(out, STYLE_WARNING | STYLE_BOLD, "! %zu held   ", holds);
    if (drafts)
        styled_format(out, STYLE_DRAFT, "● %zu draft%s   ", drafts, plural(drafts));
    const struct chat *chat = chat_current();
    if (!chat)
        return;
    const struct facts *facts = facts_of(chat_persona(chat));
    styled_put(out, facts->state == ROUTE_READY ? STYLE_MUTED : STYLE_WARNING, facts->route);
    long used = context_used(chat->conversation);
    if (used)
        styled_format(out, STYLE_MUTED, "   %s%s%s", marks_count(used),
                      facts->context ? "/" : " tok",
                      facts->context ? marks_count(facts->context) : "");
}
