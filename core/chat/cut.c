#include "core/chat/cut.h"

#include "core/base/text.h"

#define INSTRUCTION                                                                                \
    "Summarise the conversation below for the assistant, who will carry on from your summary "     \
    "alone. Keep the user's goals, decisions, constraints, names, figures and open questions. "    \
    "Reply with the summary and nothing else."

size_t cut_find(struct conversation *conversation, size_t end)
{
    for (size_t at = end; at--;)
        if (conversation_at(conversation, at)->role == ROLE_CUT)
            return at;
    return end;
}

struct cut_plan cut_plan(struct conversation *conversation, long context)
{
    size_t end = conversation->length, earlier = cut_find(conversation, end);
    struct cut_plan plan = {earlier < end ? conversation_at(conversation, earlier)->first_kept : 0,
                            end};
    for (size_t at = plan.first; at < end; at++)
        plan.tokens += message_tokens(conversation_at(conversation, at));
    long total = plan.tokens, room = (context ? MIN(context, total) : total) / 3, kept = 0;
    for (size_t at = end; at-- > plan.first;) {
        const struct message *message = conversation_at(conversation, at);
        kept += message_tokens(message);
        if (kept > room)
            break;
        if (message->role == ROLE_USER ||
            (conversation->project && message->role == ROLE_ASSISTANT))
            plan = (struct cut_plan){plan.first, at, total - kept};
    }
    return plan;
}

static void put_part(struct buf *out, const struct message *message, const struct part *part)
{
    const char *text = buf_text(&part->text);
    if (part->kind == PART_TEXT)
        buf_format(out, "\n\n%s: %s", message->role == ROLE_USER ? "User" : "Assistant", text);
    else if (part->kind == PART_CALL || part->kind == PART_RESULT)
        buf_format(out, "\n\n%s %s: %s", part->kind == PART_CALL ? "Call to" : "Answer of",
                   part->tool, text);
    else if (part->kind == PART_FILE || part->kind == PART_IMAGE)
        buf_format(out, "\n\nAttached %s: %s", part->name,
                   part->kind == PART_FILE ? text : "an image");
}

struct message *cut_summary_request(struct conversation *conversation, struct cut_plan plan)
{
    struct message *request = message_new(ROLE_USER);
    struct buf *out = &message_add(request, PART_TEXT)->text;
    buf_put(out, INSTRUCTION);
    size_t earlier = cut_find(conversation, conversation->length);
    if (earlier < conversation->length) {
        AUTO_FREE char *summary = message_text(conversation_at(conversation, earlier));
        buf_format(out, "%s%s", *summary ? "\n\nSummary of what came before: " : "", summary);
    }
    for (size_t at = plan.first; at < plan.first_kept; at++) {
        const struct message *message = conversation_at(conversation, at);
        VEC_EACH (part, message->parts)
            if (message->role != ROLE_CUT)
                put_part(out, message, part);
    }
    return request;
}

/* A run that is cut midway must go on from the operator's own words. */
static void add_task(struct message *cut, struct conversation *conversation)
{
    size_t asked = conversation_last_asked(conversation, conversation->length);
    if (!conversation->project || asked >= cut->first_kept)
        return;
    AUTO_FREE char *task = message_text(conversation_at(conversation, asked));
    buf_format(&VEC_LAST(cut->parts).text, "\n\nThe user's latest message, in full:\n\n%s", task);
}

void cut_make(struct conversation *conversation, struct cut_plan plan,
              const struct message *summary)
{
    struct message *cut = message_new(ROLE_CUT);
    cut->first_kept = plan.first_kept;
    if (summary) {
        AUTO_FREE char *text = message_text(summary);
        message_append(cut, PART_TEXT, text, strlen(text));
        add_task(cut, conversation);
        xreplace(&cut->provider, summary->provider);
        xreplace(&cut->model, summary->model);
        cut->usage = summary->usage;
    }
    usage_add(&conversation->usage, cut->usage);
    conversation_add(conversation, cut);
    conversation_store_head(conversation);
}
