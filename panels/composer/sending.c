#include "panels/composer/sending.h"

#include "core/base/text.h"
#include "core/chat/summary.h"
#include "panels/common/facts.h"
#include "panels/common/marks.h"
#include "panels/composer/input.h"
#include "panels/projects/coding.h"
#include "tui/shell/dialog.h"
#include "tui/shell/shell.h"

static void turn_ended(void *context, const struct turn_result *result);

/* Runs the attempt that the chat holds. */
static void attempt(struct chat *chat)
{
    chat->setup.conversation = chat->conversation;
    chat->setup.toolbox = caller_toolbox(&chat->agent);
    chat->setup.context = chat;
    chat->turn = turn_start(&chat->setup, chat->message ? message_share(chat->message) : NULL);
    if (chat->setup.replaces)
        chat_rewritten(chat);
    else
        chat_changed(chat);
}

/* The operator answered a question about it, so it leaves the input again, unless it was edited. */
static void attempt_again(struct chat *chat)
{
    if (!chat->message || chat->repeated || input_retract(chat->message))
        attempt(chat);
}

static void start(struct chat *chat, struct message *message, size_t replaces)
{
    message_free(chat->message);
    chat->message = message;
    chat->repeated = false;
    chat->setup = (struct turn_setup){
        .view = chat->agent.view,
        .caller = chat_project(chat) ? "run" : "composer",
        .replaces = replaces,
        /* With nothing before it, there is nothing to move; and a branch cannot be cut. */
        .may_move = replaces == chat->conversation->length,
        .may_fill = replaces > 0,
        .changed = chat_changed,
        .ended = turn_ended,
    };
    attempt(chat);
}

static void move_answered(void *context, int option)
{
    enum { CANCEL, FRESH, MOVE };
    struct chat *chat = context;
    if (option <= CANCEL || chat_busy(chat))
        return;
    if (option == FRESH && chat->message) {
        struct chat *fresh = chat_begin_in(chat_project(chat), chat_persona(chat));
        fresh->message = message_share(chat->message);
        fresh->setup = chat->setup;
        fresh->setup.replaces = 0;
        chat = fresh;
    } else if (option == FRESH) {
        chat_begin_in(chat_project(chat), chat_persona(chat));
        return;
    }
    chat->setup.may_move = true;
    attempt_again(chat);
    /* It now belongs to the new conversation, and must be deleted with that. */
    if (option == FRESH && chat->turn) {
        AUTO_FREE char *text = message_text(chat->message);
        input_remember(text, chat->conversation);
    }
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

static void after_cut(struct chat *chat)
{
    chat_changed(chat);
    if (chat->message && chat == chat_current())
        attempt_again(chat);
}

static void return_queue(struct chat *chat)
{
    for (struct message *message; (message = sending_withdraw(chat)); message_free(message))
        chat_give_back(chat, message);
}

static void send_queued(struct chat *chat)
{
    struct message *next = chat->queue.at[0];
    VEC_REMOVE(chat->queue, 0);
    input_changed();
    start(chat, next, 0);
}

static void summary_ended(void *context, const char *failure)
{
    struct chat *chat = context;
    chat->turn = NULL;
    chat->summarising = false;
    if (failure)
        chat_note(chat, true, "No summary, so nothing was left out: %s", failure);
    else
        after_cut(chat);
    if (!chat->turn && !failure && chat->queue.count)
        send_queued(chat);
    else if (!chat->turn)
        return_queue(chat);
}

static void cut_answered(void *context, int option)
{
    enum { CANCEL, SUMMARISE, DROP, SEND };
    struct chat *chat = context;
    if (option <= CANCEL || chat_busy(chat))
        return;
    chat->setup.may_fill = true;
    if (option == SUMMARISE) {
        chat->setup.conversation = chat->conversation;
        chat->setup.view = chat->agent.view;
        chat->summarising = true;
        chat->turn = summary_start(&chat->setup, chat->plan, summary_ended, chat);
        chat_changed(chat);
    } else if (option == DROP) {
        cut_make(chat->conversation, chat->plan, NULL);
        after_cut(chat);
    } else {
        attempt_again(chat);
    }
}

/* False when there is nothing to leave out. */
static bool ask_to_cut(struct chat *chat, const char *lead, long context, bool may_send)
{
    chat->plan = cut_plan(chat->conversation, context);
    size_t count = chat->plan.first_kept - chat->plan.first;
    if (!count)
        return false;
    AUTO_FREE char *text = xformat(
        "%sThe oldest %zu message%s, about %s tokens, can be left out from now on. They stay "
        "on screen and in the store.",
        lead, count, plural(count), marks_count(chat->plan.tokens));
    dialog_choose(
        &(struct choice_dialog){"Make room?", text,
                                .options = {{"c", "Cancel"},
                                            {"s", "Summarise them"},
                                            {"d", "Drop them"},
                                            {"a", may_send ? "Send it all anyway" : NULL}},
                                .done = cut_answered, .context = chat, .guarded = true});
    return true;
}

void sending_offer_cut(struct chat *chat)
{
    message_free(chat->message);
    chat->message = NULL;
    if (!ask_to_cut(chat, "", facts_of(chat_persona(chat))->context, false))
        shell_toast(TOAST_INFO, "There is nothing old enough to leave out");
}

/* False when there is nothing to ask, or nobody looking at this chat. */
static bool ask_about(struct chat *chat, const struct turn_result *result)
{
    if (chat != chat_current())
        return false;
    if (result->outcome == TURN_WOULD_MOVE) {
        ask_to_move(chat, result->problem.text);
        return true;
    }
    bool near = result->outcome == TURN_NEAR_LIMIT;
    if ((!near && result->outcome != TURN_TOO_LONG) || (chat->setup.replaces && result->fruitless))
        return false;
    AUTO_FREE char *lead =
        xformat("%s%s.\n\n",
                near ? "The conversation is near the end of the model's context: " : "Refused by ",
                result->problem.text);
    return ask_to_cut(chat, lead, result->context, near);
}

static void turn_ended(void *context, const struct turn_result *result)
{
    struct chat *chat = context;
    shell_redraw_now();
    chat->turn = NULL;
    chat_changed(chat);
    if (chat_project(chat))
        coding_chat_ended(chat, result);
    else if (result->tools_refused)
        chat_note(chat, false, "The server refused tools for this model, so it is offered none.");
    if (result->outcome == TURN_DONE && chat->queue.count) {
        send_queued(chat);
        return;
    }
    return_queue(chat);
    bool kept = result->fruitless && chat->message && !chat->repeated;
    if (result->fruitless) {
        if (kept)
            chat_give_back(chat, chat->message);
        if (kept && chat->setup.replaces && chat->conversation->kind == CONVERSATION_CHAT)
            chat->rewriting = chat->conversation->length - chat->setup.replaces + 1;
        chat_rewritten(chat);
    } else {
        message_free(chat->message);
        chat->message = NULL;
        chat->rewriting = 0;
    }
    /* An incomplete reply shows its own problem. */
    bool shown = !result->fruitless && conversation_head(chat->conversation)->problem;
    if (result->outcome == TURN_DONE || result->outcome == TURN_CANCELLED ||
        ask_about(chat, result))
        return;
    if (result->outcome == TURN_NO_PROVIDER)
        chat_note(chat, true, "%s. %s connects one%s.", result->problem.text,
                  keys_in("{composer.connect}"), kept ? "; your message is kept below" : "");
    else if (!shown)
        chat_note(chat, true, "%s%s", result->problem.text,
                  kept ? " (your message is kept below)" : "");
}

void sending_send(struct chat *chat, struct message *message)
{
    if (!chat->turn) {
        start(chat, message, 0);
        return;
    }
    VEC_PUSH(chat->queue, message);
    input_changed();
}

void sending_replace(struct chat *chat, size_t position, struct message *message)
{
    chat->rewriting = 0;
    start(chat, message, chat->conversation->length - position);
}

void sending_repeat(struct chat *chat, struct message *message)
{
    sending_replace(chat, 0, message);
    chat->repeated = true;
}

void sending_regenerate(struct chat *chat, size_t position)
{
    start(chat, NULL, chat->conversation->length - position - 1);
}

struct message *sending_withdraw(struct chat *chat)
{
    input_changed();
    return chat->queue.count ? chat->queue.at[--chat->queue.count] : NULL;
}
