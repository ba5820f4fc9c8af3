#include "panels/composer/try.h"

#include "core/chat/archive.h"
#include "panels/common/stage.h"
#include "panels/composer/composer.h"
#include "panels/composer/sending.h"

struct doc *try_persona(void)
{
    struct doc *doc = stage_document(),
               *talking = chat_current() ? chat_persona(chat_current()) : NULL;
    if (!doc || doc->type == persona_type)
        return doc;
    struct users users = refs_users(doc->type->name, doc->name, VIEW_DRAFTS);
    struct doc *persona = users.count ? users.at[0] : NULL;
    VEC_EACH (user, users)
        persona = *user == talking ? talking : persona;
    VEC_FREE(users);
    return persona;
}

static struct message *last_message(struct conversation *conversation)
{
    size_t asked = conversation_last_asked(conversation, conversation->length);
    return asked < conversation->length ? message_copy(conversation_at(conversation, asked)) : NULL;
}

struct message *try_message(struct doc *persona)
{
    struct conversation *current = chat_current()->conversation;
    int64_t id = archive_latest(persona);
    const struct chat *tries = chat_with(persona, CONVERSATION_TRY);
    bool tried_last = id && tries && tries->conversation->id == id;
    if (current->persona == persona && current->length && !tried_last)
        return last_message(current);
    struct conversation *stored = id ? conversation_open(id, NULL) : NULL;
    struct message *message = stored ? last_message(stored) : NULL;
    conversation_free(stored);
    return message;
}

void try_again(struct panel *panel, int unused)
{
    struct doc *persona = try_persona();
    if (!persona) {
        shell_toast(TOAST_INFO, "No persona uses this, so there is none to try it on");
        return;
    }
    struct message *message = try_message(persona);
    struct chat *chat = chat_with(persona, CONVERSATION_TRY);
    if (chat) {
        chat_cancel(chat);
        chat_switch(chat);
    } else {
        chat = chat_begin(persona, CONVERSATION_TRY);
    }
    chat->agent.sees_pages = false;
    panel = shell_open(&composer_panel, NULL, true);
    transcript_follow(&((struct composer *)panel->state)->transcript);
    if (message)
        sending_repeat(chat, message);
}

bool try_is_showing(struct panel *panel)
{
    return chat_current() && chat_current()->conversation->kind == CONVERSATION_TRY;
}

void try_leave(struct panel *panel, int unused)
{
    struct chat *before = chat_with(NULL, CONVERSATION_CHAT);
    if (before)
        chat_switch(before);
    else
        chat_turn_to(chat_persona(chat_current()));
    shell_focus(shell_focused_before());
}
