#include "cli/serve/openai_tools.h"

#include "capabilities/job.h"
#include "cli/serve/chat_capabilities.h"
#include "core/base/text.h"

/* An id is this, the conversation's number, "_" and a random part. */
#define ID_START "call_"
/* The member of a stand-in result that holds the id. */
#define LEFT "left_to_client"

static bool leave_to_client(struct call *call, struct error *err)
{
    struct job *job = (struct job *)call->caller;
    char random[ID_SIZE];
    id_new(random);
    AUTO_FREE char *id = xformat(ID_START "%lld_%s", (long long)job->conversation->id, random);
    json_set_text(call->result, LEFT, id);
    turn_end_after_calls(job->turn);
    return true;
}

bool openai_tools_read(struct tools *tools, const cJSON *body, const struct caller *caller,
                       struct error *err)
{
    static const struct executor by_client = {"client", leave_to_client};
    if (text_same(json_text(body, "tool_choice"), "none") || !json_first(json_get(body, "tools")))
        return true;
    AUTO_JSON cJSON *list = json_array();
    JSON_EACH (tool, json_get(body, "tools")) {
        const cJSON *function = json_get(tool, "function");
        cJSON *item = json_push(list, json_object());
        json_set_text(item, "name", json_text(function, "name"));
        json_set_text(item, "description", json_text(function, "description"));
        if (json_first(json_get(function, "parameters")))
            json_set(item, "parameters", json_copy(json_get(function, "parameters")));
    }
    return capabilities_read(tools, list, caller, &by_client, err) || fail_in(err, "tools");
}

static cJSON *stand_in(const struct part *result)
{
    const char *text = buf_text(&result->text);
    return strstr(text, LEFT) ? json_parse(text, NULL) : NULL;
}

cJSON *openai_tools_called(struct conversation *conversation)
{
    const struct message *head = conversation_head(conversation);
    if (!head || head->role != ROLE_TOOL)
        return NULL;
    cJSON *calls = json_array();
    const struct part *result = head->parts.at;
    VEC_EACH (part, conversation_at(conversation, conversation->length - 2)->parts) {
        AUTO_JSON cJSON *left = part->kind == PART_CALL ? stand_in(result++) : NULL;
        if (!json_text(left, LEFT))
            continue;
        cJSON *call = json_push(calls, json_object());
        json_set_text(call, "id", json_text(left, LEFT));
        json_set_text(call, "type", "function");
        json_set_text(json_object_at(call, "function"), "name", part->tool);
        json_set_text(json_get(call, "function"), "arguments", buf_text(&part->text));
    }
    return calls;
}

/* A copy of the stored results, with the client's for the stand-ins. NULL unless they pair up. */
static struct message *with_answers(const struct message *stored, const struct message *given)
{
    struct message *merged = message_copy(stored);
    size_t used = 0;
    VEC_EACH (result, merged->parts) {
        AUTO_JSON cJSON *left = stand_in(result);
        VEC_EACH (answer, given->parts) {
            if (text_same(answer->call_id, json_text(left, LEFT))) {
                part_set(result, buf_text(&answer->text));
                used++;
            }
        }
    }
    if (used == given->parts.count)
        return merged;
    message_free(merged);
    return NULL;
}

static int64_t conversation_answered(const struct message *message)
{
    const char *id = message->role == ROLE_TOOL ? message->parts.at[0].call_id : "";
    return text_starts(id, ID_START) ? strtoll(id + strlen(ID_START), NULL, 10) : 0;
}

/* If `given` answers a turn of this app's, that turn's messages replace the last of `out`. */
static bool restore(struct messages *out, const struct message *given, const struct doc *app,
                    const struct doc *persona)
{
    struct conversation *turn = conversation_open(conversation_answered(given), NULL);
    bool ours =
        out->count && turn && turn->app == app && turn->persona == persona && turn->length > 2;
    struct message *merged = ours ? with_answers(conversation_head(turn), given) : NULL;
    if (merged) {
        message_free(out->at[--out->count]);
        /* It began with the user's message, or with earlier calls and their results. */
        size_t first = conversation_at(turn, 0)->role == ROLE_USER ? 1 : 2;
        for (size_t i = first; i + 1 < turn->length; i++)
            VEC_PUSH(*out, message_copy(conversation_at(turn, i)));
        VEC_PUSH(*out, merged);
    }
    conversation_free(turn);
    return merged;
}

void openai_tools_restore(struct messages *messages, const struct doc *app,
                          const struct doc *persona)
{
    struct messages whole = {0};
    int64_t latest = 0; /* each turn comes back once, or a short request could fill the memory */
    VEC_EACH (message, *messages) {
        int64_t answered = conversation_answered(*message);
        if (answered > latest && restore(&whole, *message, app, persona)) {
            latest = answered;
            message_free(*message);
        } else {
            VEC_PUSH(whole, *message);
        }
    }
    VEC_FREE(*messages);
    *messages = whole;
}
