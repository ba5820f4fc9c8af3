/* Matches answers to requests. handshake.c opens the session. */
#include "capabilities/mcp/client/session_state.h"

#include "capabilities/mcp/rpc.h"
#include "core/base/text.h"
#include "core/tools/service.h"

/* A server that lets this many requests in a row run out of time, in silence, is hung. */
enum { MOST_SILENCES = 2 };

struct request {
    struct client_session *session;
    struct question question;
    long id; /* 0 while it waits to be sent */
    bool resent;
    struct timer timer;
};

void session_send(struct client_session *session, cJSON *message)
{
    session->link->ops->send(session->link, message, NULL);
    cJSON_Delete(message);
}

static void transmit(struct request *request)
{
    struct client_session *session = request->session;
    const struct question *question = &request->question;
    request->id = ++session->last_id;
    if (!question->method) {
        session->link->ops->listen(session->link, request->id);
        return;
    }
    cJSON *params = question->params ? json_copy(question->params) : json_object();
    if (question->progressed)
        json_set_number(json_object_at(params, "_meta"), "progressToken", (double)request->id);
    if (session->era == ERA_MODERN) {
        cJSON *meta = json_object_at(params, "_meta");
        json_set_text(meta, MCP_META_VERSION, MCP_MODERN);
        json_set(meta, MCP_META_CAPABILITIES, json_object());
        json_set(meta, MCP_META_CLIENT, mcp_identity());
    }
    AUTO_JSON cJSON *message = rpc_request(request->id, question->method, params);
    session->link->ops->send(session->link, message, question->schema);
}

static void withdraw(struct request *request)
{
    struct link *link = request->session->link;
    if (request->id && link->ops->forget)
        link->ops->forget(link, request->id);
    request->id = 0;
}

void request_drop(struct request *request)
{
    if (!request)
        return;
    struct client_session *session = request->session;
    VEC_DROP(session->requests, request);
    withdraw(request);
    timer_stop(&request->timer);
    cJSON_Delete(request->question.params);
    free(request);
}

/* On modern HTTP, closing the request's stream says it. */
static void tell_cancelled(const struct request *request)
{
    if (!request->id || session_mirrors(request->session))
        return;
    cJSON *params = json_object();
    json_set_number(params, "requestId", (double)request->id);
    session_send(request->session, rpc_notification("notifications/cancelled", params));
}

void request_cancel(struct request *request)
{
    if (request)
        tell_cancelled(request);
    request_drop(request);
}

static void conclude(struct request *request, struct rpc_outcome outcome)
{
    struct question question = request->question;
    request_drop(request);
    question.answered(question.context, &outcome);
}

static void explain(struct client_session *session, struct error *failure)
{
    if (session->link->ops->explain)
        session->link->ops->explain(session->link, failure);
}

static void time_out(void *context)
{
    struct request *request = context;
    struct client_session *session = request->session;
    if (request->id > session->silent_through) {
        session->silent_through = session->last_id;
        if (++session->silences >= MOST_SILENCES)
            session_fail(session, "the server has stopped answering", true);
    }
    tell_cancelled(request);
    struct error why;
    error_set(&why, "no answer within the service's timeout of %g seconds",
              (double)service_limit_ms(session->service) / 1000);
    conclude(request, (struct rpc_outcome){.failure = why.text});
}

static struct request *add_request(struct client_session *session, struct question question)
{
    struct request *request = xmalloc(sizeof *request);
    *request = (struct request){session, question};
    VEC_PUSH(session->requests, request);
    if (question.limit_ms)
        timer_start(&request->timer, question.limit_ms, time_out, request);
    return request;
}

struct request *session_ask_now(struct client_session *session, struct question question)
{
    struct request *request = add_request(session, question);
    transmit(request);
    return request;
}

struct request *session_ask(struct client_session *session, struct question question)
{
    return session->open ? session_ask_now(session, question) : add_request(session, question);
}

void session_opened(struct client_session *session)
{
    session->open = true;
    VEC_EACH (request, session->requests)
        if (!(*request)->id)
            transmit(*request);
    session->events->changed(session->context);
}

/* What the server sends */

static struct request *request_numbered(const struct client_session *session, long id)
{
    VEC_EACH (request, session->requests)
        if (id && (*request)->id == id)
            return *request;
    return NULL;
}

static void take_response(struct request *request, const cJSON *message)
{
    cJSON *result = json_get(message, "result");
    const cJSON *error = json_get(message, "error");
    if (cJSON_IsObject(result)) {
        conclude(request, (struct rpc_outcome){result});
        return;
    }
    AUTO_FREE char *why =
        cJSON_IsObject(error)
            ? xformat("%s (error %ld)", json_text_or(error, "message", "no reason was given"),
                      json_long(error, "code", 0))
            : xstrdup("the server's answer holds no result");
    conclude(request, (struct rpc_outcome){NULL, error, why});
}

static void take_notification(struct client_session *session, const char *method,
                              const cJSON *params)
{
    const struct request *about = request_numbered(session, json_long(params, "progressToken", 0));
    if (text_same(method, "notifications/tools/list_changed") && session->open)
        session->events->changed(session->context);
    else if (text_same(method, "notifications/progress") && about && about->question.progressed)
        about->question.progressed(about->question.context, params);
}

static void take_message(void *context, const cJSON *message)
{
    struct client_session *session = context;
    const cJSON *id = json_get(message, "id");
    const char *method = json_text(message, "method");
    enum rpc_kind kind = rpc_kind_of(message);
    struct request *request = request_numbered(session, json_long(message, "id", 0));
    session->silences = 0;
    if (kind == RPC_NOTIFICATION)
        take_notification(session, method, json_get(message, "params"));
    else if (kind == RPC_REQUEST && text_same(method, "ping"))
        session_send(session, rpc_result(id, NULL));
    else if (kind == RPC_REQUEST)
        session_send(session, rpc_error(id, RPC_METHOD_NOT_FOUND, "Method not found", NULL));
    else if (request && !method)
        take_response(request, message);
}

/* The server did nothing with it, so it is safe to send again. */
static void renew(struct request *request)
{
    struct client_session *session = request->session;
    request->resent = true;
    withdraw(request);
    if (session->open && *session->link->revision)
        transmit(request);
    else if (session->open)
        handshake_start(session, ERA_LEGACY);
}

/* Only those open now, since a callback may ask again. None ends another's request. */
static void fail_calls(struct client_session *session, const char *why)
{
    VEC(struct request *) open = {0};
    VEC_EACH (request, session->requests)
        if (*request != session->listening)
            VEC_PUSH(open, *request);
    VEC_EACH (request, open)
        conclude(*request, (struct rpc_outcome){.failure = why});
    VEC_FREE(open);
}

static void take_silence(void *context, long id, enum link_fault fault, const char *why)
{
    struct client_session *session = context;
    struct request *request = request_numbered(session, id);
    if (!id) {
        fail_calls(session, why);
    } else if (request && fault == LINK_EXPIRED && !request->resent) {
        renew(request);
    } else if (request) {
        if (request == session->listening)
            session->deaf = fault != LINK_REFUSED;
        else if (fault == LINK_BARRED)
            session_fail(session, why, false);
        conclude(request, (struct rpc_outcome){.failure = why, .barred = fault == LINK_BARRED});
    }
}

static void take_end(void *context, const char *why)
{
    if (!handshake_survives(context))
        session_fail(context, why, true);
}

/* Starting and ending */

bool session_connect(struct client_session *session, struct error *err)
{
    static const struct link_events events = {take_message, take_silence, take_end};
    struct link *link = link_open(session->service, &events, session, err);
    if (!link)
        return false;
    if (session->link)
        session->link->ops->close(session->link);
    session->link = link;
    return true;
}

struct client_session *session_open(const cJSON *service, enum era likely,
                                    const struct session_events *events, void *context,
                                    struct error *err)
{
    struct client_session *session = xmalloc(sizeof *session);
    *session = (struct client_session){json_copy(service), events, context};
    if (!session_connect(session, err)) {
        session_close(session, NULL);
        return NULL;
    }
    handshake_start(session, likely);
    return session;
}

static void report_end(void *context)
{
    struct client_session *session = context;
    struct error why = session->end;
    session->events->ended(session->context, why.text, session->died);
}

void session_fail(struct client_session *session, const char *why, bool died)
{
    if (*session->end.text)
        return;
    error_set(&session->end, "%s", why);
    explain(session, &session->end);
    session->died = died;
    timer_start(&session->ending, 0, report_end, session);
}

void session_close(struct client_session *session, const char *why)
{
    if (!session)
        return;
    request_drop(session->greeting);
    request_drop(session->listening);
    session->listening = NULL;
    fail_calls(session, why);
    if (session->link)
        session->link->ops->close(session->link);
    timer_stop(&session->ending);
    timer_stop(&session->patience);
    timer_stop(&session->deadline);
    VEC_FREE(session->requests);
    cJSON_Delete(session->service);
    free(session);
}

enum era session_era(const struct client_session *session)
{
    return session->era;
}

bool session_mirrors(const struct client_session *session)
{
    return session->era == ERA_MODERN && json_text(session->service, "url");
}
