#include "panels/composer/chat.h"

#include "capabilities/selection.h"
#include "core/base/text.h"
#include "core/chat/route.h"
#include "panels/composer/input.h"
#include "tui/shell/shell.h"

/* The current one is last. */
static VEC(struct chat *) chats;

void chat_changed(void *chat)
{
    if (chat)
        ((struct chat *)chat)->version++;
    shell_redraw_soon();
}

void chat_rewritten(struct chat *chat)
{
    static unsigned long epochs;
    chat->epoch = ++epochs;
    VEC_EACH (aside, chat->asides)
        (*aside)->position = MIN((*aside)->position, chat->conversation->length);
    chat_changed(chat);
}

static void take_out(const struct chat *chat)
{
    VEC_DROP(chats, chat);
}

static void return_unsent(struct chat *chat)
{
    VEC_EACH (message, chat->unsent) {
        input_give_back(*message);
        message_free(*message);
    }
    VEC_FREE(chat->unsent);
}

void chat_switch(struct chat *chat)
{
    take_out(chat);
    VEC_PUSH(chats, chat);
    return_unsent(chat);
    chat_changed(chat);
}

static void progressed(const struct call *call)
{
    chat_changed(chat_of(call));
}

static void follow_conversation(struct chat *chat)
{
    struct conversation *conversation = chat->conversation;
    struct doc *project = conversation->project;
    chat->agent.conversation = chat->by_hand.conversation = conversation;
    chat->agent.persona = conversation->persona;
    chat->agent.view = chat->by_hand.view = (struct view){.drafts = !project, .project = project};
    chat->agent.sees_pages &= !project && conversation->kind != CONVERSATION_TRY;
}

static struct chat *open_chat(struct conversation *conversation)
{
    struct chat *chat = xmalloc(sizeof *chat);
    struct caller caller = {.sees_pages = true, .consent = CONSENT_ASK, .progressed = progressed};
    *chat =
        (struct chat){conversation, caller, caller, .orphaned = !doc_exists(conversation->persona)};
    follow_conversation(chat);
    chat_rewritten(chat);
    chat_switch(chat);
    return chat;
}

struct chat *chat_begin(struct doc *persona, enum conversation_kind kind)
{
    return open_chat(conversation_new(persona, kind));
}

struct chat *chat_begin_in(struct doc *project, struct doc *persona)
{
    struct conversation *conversation = conversation_new(persona, CONVERSATION_CHAT);
    conversation->project = project;
    return open_chat(conversation);
}

struct chats chats_all(void)
{
    return (struct chats){chats.at, chats.count};
}

struct chat *chat_with(const struct doc *persona, enum conversation_kind kind)
{
    for (size_t i = chats.count; i--;)
        if ((!persona || chat_persona(chats.at[i]) == persona) &&
            chats.at[i]->conversation->kind == kind && !chat_project(chats.at[i]))
            return chats.at[i];
    return NULL;
}

void chat_turn_to(struct doc *persona)
{
    struct chat *chat = chat_with(persona, CONVERSATION_CHAT);
    if (chat)
        chat_switch(chat);
    else
        chat_begin(persona, CONVERSATION_CHAT);
}

struct chat *chat_find(int64_t id)
{
    VEC_EACH (chat, chats)
        if ((*chat)->conversation->id == id)
            return *chat;
    return NULL;
}

struct chat *chat_resume(int64_t id, struct error *err)
{
    struct chat *chat = chat_find(id);
    struct conversation *conversation = chat ? NULL : conversation_open(id, err);
    if (chat)
        chat_switch(chat);
    return conversation ? open_chat(conversation) : chat;
}

void chat_close(struct chat *chat)
{
    take_out(chat);
    VEC_EACH (aside, chat->asides) {
        free((*aside)->text);
        free((*aside)->answer);
        free(*aside);
    }
    VEC_FREE(chat->asides);
    VEC_FREE(chat->queue);
    return_unsent(chat);
    message_free(chat->message);
    conversation_free(chat->conversation);
    caller_forget(&chat->agent);
    free(chat);
}

struct chat *chat_of(const struct call *call)
{
    VEC_EACH (chat, chats)
        if ((*chat)->conversation == call->caller->conversation)
            return *chat;
    return NULL;
}

struct chat *chat_current(void)
{
    struct chat *last = chats.count ? VEC_LAST(chats) : NULL;
    if (last && (doc_exists(chat_persona(last)) || last->orphaned || chat_busy(last)))
        return last;
    if (!selection_get(persona_type))
        return NULL;
    chat_turn_to(selection_get(persona_type));
    return chat_with(selection_get(persona_type), CONVERSATION_CHAT);
}

const struct message *chat_edited(const struct chat *chat)
{
    bool there = chat->rewriting && chat->rewriting <= chat->conversation->length;
    return there ? conversation_at(chat->conversation, chat->rewriting - 1) : NULL;
}

void chat_give_back(struct chat *chat, const struct message *message)
{
    if (chat == VEC_LAST(chats))
        input_give_back(message);
    else
        VEC_PUSH(chat->unsent, message_copy(message));
    input_changed();
}

static struct chat_aside *add_aside(struct chat *chat, struct chat_aside aside)
{
    aside.chat = chat;
    aside.position = chat->conversation->length;
    VEC_PUSH(chat->asides, xmalloc(sizeof aside));
    *VEC_LAST(chat->asides) = aside;
    chat_changed(chat);
    return VEC_LAST(chat->asides);
}

void chat_note(struct chat *chat, bool problem, const char *format, ...)
{
    struct buf text = {0};
    BUF_ARGUMENTS(&text, format);
    add_aside(chat,
              (struct chat_aside){problem ? ASIDE_PROBLEM : ASIDE_NOTE, .text = buf_take(&text)});
}

static void call_answered(void *context, const char *answer, bool refused)
{
    struct chat_aside *aside = context;
    aside->call = NULL;
    aside->answer = xstrdup(answer);
    aside->refused = refused;
    if (refused && strstr(answer, GATE_BAD_ARGUMENTS) && input_is_empty())
        input_append(aside->text);
    chat_changed(aside->chat);
}

void chat_call(struct chat *chat, const char *line)
{
    size_t length = strcspn(line + 1, " \t\n{");
    AUTO_FREE char *tool = xstrndup(line + 1, length);
    struct chat_aside *aside =
        add_aside(chat, (struct chat_aside){ASIDE_CALL, .text = xstrdup(line)});
    route_name_keys();
    aside->call = gate_call(&chat->by_hand, 0, tool, line + 1 + length, call_answered, aside);
}

bool chat_busy(const struct chat *chat)
{
    VEC_EACH (aside, chat->asides)
        if ((*aside)->call)
            return true;
    return chat->turn;
}

void chat_cancel(struct chat *chat)
{
    VEC_EACH (aside, chat->asides)
        if ((*aside)->call)
            gate_cancel((*aside)->call);
    if (chat->turn)
        turn_cancel(chat->turn);
}

enum activity chats_activity(const struct doc *persona)
{
    struct holds holds = gate_holds();
    VEC_EACH (call, holds)
        if ((*call)->caller->persona == persona)
            return HELD;
    VEC_EACH (chat, chats)
        if (chat_persona(*chat) == persona && (*chat)->turn)
            return BUSY;
    return IDLE;
}

void chats_cancel_all(void)
{
    VEC_EACH (chat, chats)
        chat_cancel(*chat);
}

void chat_reload(struct chat *chat)
{
    struct conversation *old = chat->conversation, *now = conversation_open(old->id, NULL);
    if (!now)
        now = conversation_new(old->persona, old->kind);
    chat->conversation = now;
    follow_conversation(chat);
    chat->rewriting = chat->setup.replaces = 0;
    chat->plan = (struct cut_plan){0};
    conversation_free(old);
    chat_rewritten(chat);
}

void chats_reload(void)
{
    VEC_EACH (chat, chats)
        if ((*chat)->conversation->id || (*chat)->conversation->former_id)
            chat_reload(*chat);
}

static void put_unsent(struct buf *out, const struct message *message)
{
    AUTO_FREE char *text = message_text(message);
    buf_join(out, "\n", text);
}

void chats_put_unsent(struct buf *out)
{
    VEC_EACH (chat, chats) {
        for (size_t i = (*chat)->unsent.count; i--;)
            put_unsent(out, (*chat)->unsent.at[i]);
        VEC_EACH (message, (*chat)->queue)
            put_unsent(out, *message);
    }
}
