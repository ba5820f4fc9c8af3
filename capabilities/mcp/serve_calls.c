/* tools/call: through the gate, with progress on the way. */
#include "capabilities/gate.h"
#include "capabilities/mcp/serve_state.h"
#include "capabilities/policy.h"

enum {
    /* Clients give up on a silent call after a minute, and a person may take longer. */
    REMINDER_MS = 15 * 1000,
    /* A larger result is not sent twice over. */
    STRUCTURED_LIMIT = 1 << 20,
    /* As for a model's call. */
    ARGUMENT_LIMIT = 4 << 20,
};

static const cJSON *token_of(const struct ticket *ticket)
{
    return json_get(rpc_meta(ticket->message), "progressToken");
}

static void report(struct ticket *ticket, const char *message)
{
    if (!token_of(ticket))
        return;
    cJSON *params = json_object();
    json_set(params, "progressToken", json_copy(token_of(ticket)));
    json_set_number(params, "progress", (double)++ticket->steps);
    json_set_text(params, "message", message);
    serve_notify(ticket->session, ticket, "notifications/progress", params);
}

void serve_progressed(const struct call *call)
{
    const struct session *session = (const struct session *)call->caller;
    VEC_EACH (ticket, session->tickets)
        if ((*ticket)->call == call)
            report(*ticket, call->progress);
}

static void remind(void *context)
{
    struct ticket *ticket = context;
    if (gate_is_held(ticket->call))
        report(ticket, "Waiting for the operator's answer.");
    timer_start(&ticket->timer, REMINDER_MS, remind, ticket);
}

static bool is_unknown(const struct ticket *ticket)
{
    const struct caller *caller = &ticket->session->publication.caller;
    const char *name = json_text(ticket->params, "name");
    AUTO_POLICY struct policy policy = policy_of(caller);
    return !policy_shows(&policy, name) ||
           (!tools_find_in(caller->view, name, NULL) && !tools_service_of(caller->view, name));
}

static void answered(void *context, const char *answer, bool refused)
{
    struct ticket *ticket = context;
    if (refused && is_unknown(ticket)) {
        ticket_fail(ticket, RPC_INVALID_PARAMS, answer, NULL);
        return;
    }
    cJSON *structured =
        refused || strlen(answer) > STRUCTURED_LIMIT ? NULL : json_parse(answer, NULL);
    /* Inside the result, since some clients show a model only one of its two forms. */
    const char *news = structured ? publish_news(&ticket->session->publication) : NULL;
    if (news)
        json_set_text(structured, "briefing", news);
    AUTO_FREE char *briefed = news ? json_print(structured) : NULL;

    cJSON *result = json_object();
    cJSON *content = json_push(json_array_at(result, "content"), json_object());
    json_set_text(content, "type", "text");
    json_set_text(content, "text", briefed ? briefed : answer);
    json_set(result, "structuredContent", structured);
    json_set_bool(result, "isError", refused);
    ticket_reply(ticket, result);
}

void serve_call(struct ticket *ticket)
{
    const char *name = ticket_needs(ticket, "name");
    if (!name)
        return;
    struct caller *caller = &ticket->session->publication.caller;
    const cJSON *arguments = json_get(ticket->params, "arguments");
    AUTO_FREE char *text = arguments && !cJSON_IsNull(arguments) ? json_print(arguments) : NULL;
    if (text && strlen(text) > ARGUMENT_LIMIT) {
        ticket_fail(ticket, RPC_INVALID_PARAMS, "the arguments are larger than the limit of 4 MiB",
                    NULL);
        return;
    }
    ticket->call = gate_call(caller, 0, name, text ? text : "{}", answered, ticket);
    if (caller->consent == CONSENT_ASK && token_of(ticket))
        timer_start(&ticket->timer, 0, remind, ticket);
}
