#include "capabilities/mcp/serve_state.h"

#include "capabilities/gate.h"
#include "capabilities/tools.h"
#include "core/base/text.h"
#include "core/formats/json_size.h"
#include "core/loop/channel.h"

enum { TICKET_LIMIT = 256 };

static VEC(struct session *) sessions;

struct sessions serve_sessions(void)
{
    return (struct sessions){sessions.at, sessions.count};
}

/* Takes `message`. */
static void send_message(struct session *session, cJSON *message, const cJSON *about)
{
    AUTO_FREE char *line = json_print(message);
    if (strlen(line) > CHANNEL_LINE_LIMIT) {
        cJSON_Delete(message);
        message = rpc_error(about, RPC_INTERNAL_ERROR,
                            "the answer is larger than the limit of 16 MiB", NULL);
        free(line);
        line = json_print(message);
    }
    if (about && session->events->answer && !json_get(message, "method"))
        session->events->answer(session->context, line, about,
                                (int)json_long(json_get(message, "error"), "code", 0));
    else
        session->events->send(session->context, line, about);
    cJSON_Delete(message);
}

void serve_notify(struct session *session, const struct ticket *about, const char *method,
                  cJSON *params)
{
    send_message(session, rpc_notification(method, params), about ? about->id : NULL);
}

static void check_finished(struct session *session)
{
    if (session->finished && !session->tickets.count)
        timer_start(&session->finishing, 0, session->finished, session->context);
}

static void answer(struct ticket *ticket, cJSON *response)
{
    struct session *session = ticket->session;
    if (ticket->cancelled && session->events->answer)
        session->events->answer(session->context, NULL, ticket->id, 0);
    if (ticket->cancelled)
        cJSON_Delete(response);
    else
        send_message(session, response, ticket->id);
    VEC_DROP(session->tickets, ticket);
    tools_cancel_wait(&ticket->timer);
    cJSON_Delete(ticket->marks);
    cJSON_Delete(ticket->message);
    free(ticket);
    check_finished(session);
}

void ticket_reply(struct ticket *ticket, cJSON *result)
{
    if (ticket->modern) {
        json_set_text(result, "resultType", "complete");
        json_set(json_object_at(result, "_meta"), MCP_META_SERVER, mcp_identity());
    }
    /* Any save may change it. */
    if (ticket->modern && ticket->method->cacheable) {
        json_set_number(result, "ttlMs", 0);
        json_set_text(result, "cacheScope", "private");
    }
    answer(ticket, rpc_result(ticket->id, result));
}

void ticket_fail(struct ticket *ticket, enum rpc_code code, const char *message, cJSON *data)
{
    answer(ticket, rpc_error(ticket->id, code, message, data));
}

const char *ticket_needs(struct ticket *ticket, const char *parameter)
{
    const char *text = json_text(ticket->params, parameter);
    AUTO_FREE char *problem = text ? NULL : xformat("\"%s\" must be text", parameter);
    if (problem)
        ticket_fail(ticket, RPC_INVALID_PARAMS, problem, NULL);
    return text;
}

static struct ticket *find_ticket(const struct session *session, const cJSON *id)
{
    VEC_EACH (ticket, session->tickets)
        if (json_equal((*ticket)->id, id))
            return *ticket;
    return NULL;
}

static void refuse_revision(struct ticket *ticket, const char *requested)
{
    cJSON *data = json_object();
    json_push(json_array_at(data, "supported"), json_string(MCP_MODERN));
    json_set_text(data, "requested", requested);
    ticket_fail(ticket, RPC_UNSUPPORTED_VERSION, "unsupported protocol version", data);
}

/* The name is settled once, since a hold is tied to who asked. */
static void meet(struct session *session, const cJSON *client)
{
    session->met = true;
    publish_name(&session->publication, json_text(client, "name"));
    if (session->events->met)
        session->events->met(session->context);
}

static void dispatch(struct ticket *ticket)
{
    struct session *session = ticket->session;
    const cJSON *meta = rpc_meta(ticket->message);
    const char *revision = json_text(meta, MCP_META_VERSION);
    const char *name = json_text(ticket->message, "method");
    const struct method *method = ticket->method = serve_method(name);
    ticket->modern = revision;
    bool complete = revision
                        ? cJSON_IsObject(json_get(meta, MCP_META_CAPABILITIES))
                        : !method || method->early || (session->marks && method->eras & LEGACY);

    if (revision && !text_same(revision, MCP_MODERN)) {
        refuse_revision(ticket, revision);
    } else if (!complete) {
        ticket_fail(ticket, RPC_INVALID_PARAMS, MCP_INCOMPLETE, NULL);
    } else if (!method || !(method->eras & (revision ? MODERN : LEGACY))) {
        AUTO_FREE char *problem = xformat("there is no method \"%.*s\"%s", (int)text_fit(name, 64),
                                          name, method ? " in " MCP_MODERN : "");
        ticket_fail(ticket, RPC_METHOD_NOT_FOUND, problem, NULL);
    } else if (session->tickets.count > TICKET_LIMIT) {
        ticket_fail(ticket, RPC_INTERNAL_ERROR, "the limit is 256 requests at once", NULL);
    } else {
        if (!session->met && !text_same(name, "ping"))
            meet(session, revision ? json_get(meta, MCP_META_CLIENT)
                                   : json_get(ticket->params, "clientInfo"));
        publish_refresh(&session->publication);
        method->run(ticket);
    }
}

static void stop(struct ticket *ticket, const char *reason)
{
    if (ticket->call)
        call_finish(ticket->call, reason);
    else if (ticket->marks)
        serve_end_subscription(ticket);
    else
        ticket_fail(ticket, RPC_INTERNAL_ERROR, reason, NULL);
}

void serve_cancel(struct session *session, const cJSON *id, const char *reason)
{
    struct ticket *ticket = find_ticket(session, id);
    if (ticket) {
        ticket->cancelled = true;
        stop(ticket, reason);
    }
}

static cJSON *complaint_about(const cJSON *message)
{
    const cJSON *id = json_get(message, "id");
    return rpc_error(cJSON_IsString(id) || json_is_number(id) ? id : NULL, RPC_INVALID_REQUEST,
                     cJSON_IsArray(message) ? "batches are not taken; send one message at a time"
                                            : "this is not a JSON-RPC 2.0 request",
                     NULL);
}

static cJSON *parse(const char *bytes, size_t length, cJSON **complaint)
{
    struct error err;
    cJSON *message =
        json_size_check(bytes, length, &err) ? json_parse_bytes(bytes, length, &err) : NULL;
    if (rpc_kind_of(message) != RPC_INVALID)
        return message;
    *complaint =
        message ? complaint_about(message) : rpc_error(NULL, RPC_PARSE_ERROR, err.text, NULL);
    cJSON_Delete(message);
    return NULL;
}

void serve_take(struct session *session, cJSON *message)
{
    enum rpc_kind kind = rpc_kind_of(message);
    const cJSON *id = json_get(message, "id"), *params = json_get(message, "params");
    if (kind == RPC_REQUEST && !find_ticket(session, id)) {
        struct ticket *ticket = xmalloc(sizeof *ticket);
        *ticket = (struct ticket){session, message, id, params};
        VEC_PUSH(session->tickets, ticket);
        dispatch(ticket);
        return;
    }
    if (kind == RPC_REQUEST)
        send_message(session, rpc_id_in_use(id), NULL);
    else if (text_same(json_text(message, "method"), "notifications/cancelled"))
        serve_cancel(session, json_get(params, "requestId"), "the client cancelled it");
    cJSON_Delete(message);
}

void *serve_read(const char *bytes, size_t length)
{
    struct received *received = xcalloc(1, sizeof *received);
    received->message = parse(bytes, length, &received->complaint);
    return received;
}

void serve_drop(void *received)
{
    AUTO_FREE struct received *both = received;
    cJSON_Delete(both->message);
    cJSON_Delete(both->complaint);
}

void serve_receive(struct session *session, struct received *received)
{
    struct received taken = *received;
    free(received);
    if (taken.message)
        serve_take(session, taken.message);
    else
        send_message(session, taken.complaint, NULL);
}

char *serve_too_long(void)
{
    AUTO_JSON cJSON *message = rpc_error(NULL, RPC_INVALID_REQUEST,
                                         "the message is larger than the limit of 16 MiB", NULL);
    return json_print(message);
}

struct session *serve_open(struct caller terms, const cJSON *choice, struct error *err)
{
    struct session *session = xcalloc(1, sizeof *session);
    session->publication.caller = terms;
    session->publication.caller.progressed = serve_progressed;
    VEC_PUSH(sessions, session);
    if (publish_choose(&session->publication, choice, err))
        return session;
    serve_close(session, NULL);
    return NULL;
}

void serve_attach(struct session *session, const struct serve_events *events, void *context)
{
    session->events = events;
    session->context = context;
}

const char *serve_name(const struct session *session)
{
    return json_text(session->publication.caller.guest, "name");
}

/* From the last, since stopping one removes it. */
static void stop_those(struct session *session, bool (*chosen)(const struct ticket *ticket),
                       const char *reason)
{
    for (size_t i = session->tickets.count; i--;)
        if (!chosen || chosen(session->tickets.at[i]))
            stop(session->tickets.at[i], reason);
}

static bool is_call(const struct ticket *ticket)
{
    return ticket->call;
}

static bool waits_on_others(const struct ticket *ticket)
{
    return ticket->marks || gate_is_held(ticket->call);
}

static void wind_down(void *context)
{
    struct session *session = context;
    struct caller *caller = &session->publication.caller;
    /* Nor may a call that is still running hold later. */
    caller->consent = caller->consent == CONSENT_ASK ? CONSENT_NOBODY : caller->consent;
    stop_those(session, waits_on_others,
               "the client left before the operator answered; stay connected until they have");
    check_finished(session);
}

void serve_finish(struct session *session, loop_fn *finished)
{
    session->finished = finished;
    /* After the calls that came with the last of the input have begun. */
    timer_start(&session->finishing, 0, wind_down, session);
}

void serve_cancel_all(const char *reason)
{
    VEC_EACH (session, sessions)
        stop_those(*session, is_call, reason);
}

void serve_close(struct session *session, const char *reason)
{
    if (!session)
        return;
    stop_those(session, NULL, reason);
    timer_stop(&session->finishing);
    VEC_DROP(sessions, session);
    publish_free(&session->publication);
    VEC_FREE(session->tickets);
    cJSON_Delete(session->marks);
    free(session);
}
