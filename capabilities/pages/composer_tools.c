/* The composer's own tools. Its page exists only in the HUD, so there is always a host. */
#include "capabilities/pages/page.h"
#include "capabilities/selection.h"
#include "core/base/text.h"
#include "core/chat/run.h"

enum { DEFAULT_MESSAGES = 20 };

/* An agent's own, even if the operator has turned to another since. */
static struct conversation *conversation_of(const struct call *call)
{
    return call->caller->conversation ? call->caller->conversation
                                      : selection_host()->conversation();
}

/* The record of the call then has the conversation's words, so it must go when that does. */
static struct conversation *take_part(const struct call *call)
{
    struct conversation *conversation = conversation_of(call);
    run_set_conversation(call->run, conversation);
    return conversation;
}

/* An agent from outside it would pass it to a provider that the operator did not choose for it. */
static bool weigh_reading(struct call *call, struct error *err)
{
    if (!caller_is_agent(call->caller) || call->caller->conversation)
        return true;
    const struct conversation *conversation = conversation_of(call);
    call->consequence = CONSEQUENTIAL;
    call->hold.guards = GUARD_SECRETS;
    call->hold.revision = (long)conversation->id;
    buf_format(&call->hold.summary, "read your conversation with %s", conversation->persona->name);
    buf_put(&call->hold.detail, "It will go to that agent's own provider.");
    return true;
}

static bool read_conversation(struct call *call, struct error *err)
{
    struct conversation *conversation = take_part(call);
    size_t wanted = (size_t)json_long(call->arguments, "last", DEFAULT_MESSAGES), earlier = 0;
    json_set_text(call->result, "title", conversation->title);
    json_set_text(call->result, "persona", conversation->persona->name);
    cJSON *messages = json_array_at(call->result, "messages");
    for (size_t i = conversation->length; i--;) {
        const struct message *message = conversation_at(conversation, i);
        if (!message_has(message, PART_TEXT))
            continue;
        if (!wanted) {
            earlier++;
            continue;
        }
        wanted--;
        AUTO_FREE char *text = message_text(message);
        cJSON *entry = json_object();
        json_set_text(entry, "role", message->role == ROLE_USER ? "user" : "assistant");
        json_set_text(entry, "text", text);
        json_insert(messages, 0, entry);
    }
    json_set_number(call->result, "earlier_messages", (double)earlier);
    return true;
}

static bool set_conversation_title(struct call *call, struct error *err)
{
    conversation_retitle(take_part(call), page_text(call, "title"));
    selection_host()->changed(NULL);
    return call_say(call, "Retitled the conversation.");
}

static bool set_composer_input(struct call *call, struct error *err)
{
    take_part(call);
    selection_host()->compose(page_text(call, "text"));
    return call_say(call, "The text is in the input. Only the operator can send it.");
}

const struct toolset composer_tools = {
    "seeds/tools/composer",
    (const struct executor[]){
        {"read_conversation", read_conversation, weigh_reading},
        {"set_conversation_title", set_conversation_title},
        {"set_composer_input", set_composer_input},
        {0},
    },
};
