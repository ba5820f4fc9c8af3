#include "panels/composer/chat.h"

#include "capabilities/selection.h"
#include "core/base/text.h"
#include "core/chat/route.h"
#include "panels/composer/composer.h"
#include "panels/composer/connect.h"
#include "tui/shell/dialog.h"
#include "tui/shell/shell.h"

static VEC(struct chat *) chats;
static struct chat *current;

static void changed(void *context)
{
    struct chat *chat = context;
    chat->version++;
    shell_redraw_soon();
}

static void rewritten(struct chat *chat)
{
    static unsigned long epochs;
    chat->epoch = ++epochs;
    changed(chat);
}

static void begin_conversation(struct chat *chat, struct doc *persona)
{
    chat->conversation = conversation_new(persona);
    chat->by_hand = (struct caller){.view = VIEW_DRAFTS,
                                    .sees_pages = true,
                                    .consent = CONSENT_ASK,
                                    .conversation = chat->conversation};
    chat->agent = chat->by_hand;
    chat->agent.persona = persona;
    rewritten(chat);
}

static struct chat *chat_with(const struct doc *persona)
{
    VEC_EACH (chat, chats)
        if (chat_persona(*chat) == persona)
            return *chat;
    return NULL;
}

void chat_turn_to(struct doc *persona)
{
    current = chat_with(persona);
    if (!current) {
        current = xcalloc(1, sizeof *current);
        VEC_PUSH(chats, current);
        begin_conversation(current, persona);
    }
    if (current->unsent.length)
        composer_give_back(current->unsent.data);
    buf_free(&current->unsent);
}

struct chat *chat_of(const struct call *call)
{
    return chat_with(call->caller->conversation->persona);
}

static void give_back(struct chat *chat, const char *text)
{
    if (chat == current)
        composer_give_back(text);
    else
        buf_join(&chat->unsent, "\n", text);
}

struct chat *chat_current(void)
{
    if (current && (doc_exists(chat_persona(current)) || chat_busy(current)))
        return current;
    current = NULL;
    if (selection_get(persona_type))
        chat_turn_to(selection_get(persona_type));
    return current;
}

static struct aside *add_aside(struct chat *chat, struct aside aside)
{
    aside.chat = chat;
    aside.position = chat->conversation->messages.count;
    VEC_PUSH(chat->asides, xmalloc(sizeof aside));
    *VEC_LAST(chat->asides) = aside;
    changed(chat);
    return VEC_LAST(chat->asides);
}

void chat_note(struct chat *chat, bool problem, const char *format, ...)
{
    struct buf text = {0};
    va_list args;
    va_start(args, format);
    buf_vformat(&text, format, args);
    va_end(args);
    add_aside(chat, (struct aside){problem ? ASIDE_PROBLEM : ASIDE_NOTE, .text = buf_take(&text)});
}

static void start_turn(struct chat *chat, const char *text, bool may_move);

static void move_answered(void *context, int option)
{
    enum { CANCEL, FRESH, MOVE };
    struct chat *chat = context;
    if (option == DIALOG_CANCELLED || option == CANCEL || chat != current || chat_busy(chat))
        return;
    AUTO_FREE char *text = composer_take_input();
    if (option == FRESH)
        chat_restart(chat);
    start_turn(chat, text, true);
}

static void ask_to_move(struct chat *chat, const char *problem)
{
    AUTO_FREE char *text = xformat("The provider has changed: %s. Moving it sends that provider "
                                   "everything said so far.",
                                   problem);
    dialog_choose(&(struct choice_dialog){
        "Move the conversation?", text,
        .options = {{"c", "Cancel"}, {"n", "Start a new one"}, {"m", "Move it"}},
        .done = move_answered, .context = chat, .guarded = true});
}

static void turn_ended(void *context, const struct turn_result *result)
{
    struct chat *chat = context;
    size_t count = chat->conversation->messages.count;
    chat->turn = NULL;
    changed(chat);
    if (result->unsent) {
        give_back(chat, result->unsent);
        VEC_EACH (aside, chat->asides)
            (*aside)->position = MIN((*aside)->position, count);
        rewritten(chat);
    }
    /* An incomplete reply shows its own problem. */
    bool shown = !result->unsent && VEC_LAST(chat->conversation->messages)->problem;
    if (result->outcome == TURN_WOULD_MOVE)
        ask_to_move(chat, result->problem.text);
    else if (result->outcome == TURN_NO_PROVIDER)
        chat_note(chat, true, "%s. Ctrl+O connects one; your message is kept below.",
                  result->problem.text);
    else if (result->outcome == TURN_FAILED && !shown)
        chat_note(chat, true, "%s%s", result->problem.text,
                  result->unsent ? " (your message is kept below)" : "");
}

static void start_turn(struct chat *chat, const char *text, bool may_move)
{
    chat->turn = turn_start(&(struct turn_setup){.conversation = chat->conversation,
                                                 .view = chat->agent.view,
                                                 .toolbox = caller_toolbox(&chat->agent),
                                                 .caller = "composer",
                                                 .may_move = may_move,
                                                 .changed = changed,
                                                 .ended = turn_ended,
                                                 .context = chat},
                            text);
    changed(chat);
}

void chat_send(struct chat *chat, const char *text)
{
    start_turn(chat, text, false);
}

static void call_answered(void *context, const char *answer, bool refused)
{
    struct aside *aside = context;
    aside->call = NULL;
    aside->answer = xstrdup(answer);
    aside->refused = refused;
    if (refused && strstr(answer, GATE_BAD_ARGUMENTS) && composer_is_empty())
        give_back(aside->chat, aside->text);
    rewritten(aside->chat);
}

void chat_call(struct chat *chat, const char *line)
{
    size_t length = strcspn(line + 1, " \t\n{");
    AUTO_FREE char *tool = xstrndup(line + 1, length);
    struct aside *aside = add_aside(chat, (struct aside){ASIDE_CALL, .text = xstrdup(line)});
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

void chat_restart(struct chat *chat)
{
    struct doc *persona = chat_persona(chat);
    VEC_EACH (aside, chat->asides) {
        free((*aside)->text);
        free((*aside)->answer);
        free(*aside);
    }
    VEC_FREE(chat->asides);
    conversation_free(chat->conversation);
    begin_conversation(chat, persona);
}

enum activity chats_activity(const struct doc *persona)
{
    const struct chat *chat = chat_with(persona);
    return !chat || !chat->turn ? IDLE : gate_is_held(turn_call(chat->turn)) ? HELD : BUSY;
}

void chats_cancel_all(void)
{
    VEC_EACH (chat, chats)
        chat_cancel(*chat);
}
