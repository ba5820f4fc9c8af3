#include "capabilities/mcp/serve_state.h"

#include "capabilities/gate.h"
#include "capabilities/tools.h"
#include "core/base/text.h"
#include "core/formats/json_size.h"
#include "core/loop/channel.h"

enum { PAGE_SIZE = 250, ERRAND_LIMIT = 256 };
enum { LEGACY = 1, MODERN = 2, BOTH = LEGACY | MODERN };

struct method {
    const char *name;
    errand_fn *run;
    unsigned eras;
    bool cacheable;
    bool early;           /* it may come before `initialize` */
    enum listing listing; /* for a list, with the key of its entries */
    const char *key;
};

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

void serve_notify(struct session *session, const struct errand *about, const char *method,
                  cJSON *params)
{
    send_message(session, rpc_notification(method, params), about ? about->id : NULL);
}

static void check_finished(struct session *session)
{
    if (session->finished && !session->errands.count)
        timer_start(&session->finishing, 0, session->finished, session->context);
}

static void answer(struct errand *errand, cJSON *response)
{
    struct session *session = errand->session;
    if (errand->cancelled && session->events->answer)
        session->events->answer(session->context, NULL, errand->id, 0);
    if (errand->cancelled)
        cJSON_Delete(response);
    else
        send_message(session, response, errand->id);
    size_t at = 0;
    while (session->errands.at[at] != errand)
        at++;
    VEC_REMOVE(session->errands, at);
    tools_cancel_wait(&errand->timer);
    cJSON_Delete(errand->marks);
    cJSON_Delete(errand->message);
    free(errand);
    check_finished(session);
}

void errand_reply(struct errand *errand, cJSON *result)
{
    if (errand->modern) {
        json_set_text(result, "resultType", "complete");
        json_set(json_object_at(result, "_meta"), MCP_META_SERVER, mcp_identity());
    }
    /* Any save may change it. */
    if (errand->modern && errand->method->cacheable) {
        json_set_number(result, "ttlMs", 0);
        json_set_text(result, "cacheScope", "private");
    }
    answer(errand, rpc_result(errand->id, result));
}

void errand_fail(struct errand *errand, enum rpc_code code, const char *message, cJSON *data)
{
    answer(errand, rpc_error(errand->id, code, message, data));
}

const char *errand_needs(struct errand *errand, const char *parameter)
{
    const char *text = json_text(errand->params, parameter);
    AUTO_FREE char *problem = text ? NULL : xformat("\"%s\" must be text", parameter);
    if (problem)
        errand_fail(errand, RPC_INVALID_PARAMS, problem, NULL);
    return text;
}

static cJSON *introduction(struct session *session)
{
    cJSON *result = json_object();
    json_set(result, "capabilities",
             json_parse("{\"tools\": {\"listChanged\": true}, \"prompts\": {\"listChanged\": true},"
                        " \"resources\": {\"listChanged\": true, \"subscribe\": true}}",
                        NULL));
    AUTO_FREE char *instructions = publish_instructions(&session->publication);
    json_set_text(result, "instructions", instructions);
    return result;
}

static void initialize(struct errand *errand)
{
    const char *wanted = errand_needs(errand, "protocolVersion");
    if (!wanted)
        return;
    cJSON *result = introduction(errand->session);
    json_set_text(result, "protocolVersion", mcp_is_legacy(wanted) ? wanted : MCP_LEGACY);
    json_object_at(json_get(result, "capabilities"), "logging");
    json_set(result, "serverInfo", mcp_identity());
    serve_watch_lists(errand->session);
    errand_reply(errand, result);
}

static void discover(struct errand *errand)
{
    cJSON *result = introduction(errand->session);
    json_push(json_array_at(result, "supportedVersions"), json_string(MCP_MODERN));
    errand_reply(errand, result);
}

static void ping(struct errand *errand)
{
    errand_reply(errand, json_object());
}

/* Nothing is logged to a client, at any level. */
static void set_level(struct errand *errand)
{
    if (errand_needs(errand, "level"))
        errand_reply(errand, json_object());
}

/* A cursor is the name of the next entry, so that a change to the list skips and repeats none. */
static void list(struct errand *errand)
{
    const struct method *method = errand->method;
    AUTO_JSON cJSON *all = publish_list(&errand->session->publication, method->listing);
    serve_listed(errand->session, method->listing, all);
    const cJSON *cursor = json_get(errand->params, "cursor");
    bool resumes = cursor && !cJSON_IsNull(cursor);
    const cJSON *next = !resumes                 ? json_first(all)
                        : cJSON_IsString(cursor) ? json_find_by(all, "name", cursor->valuestring)
                                                 : NULL;
    if (resumes && !next) {
        errand_fail(errand, RPC_INVALID_PARAMS, "no such cursor; list again from the start", NULL);
        return;
    }
    cJSON *result = json_object(), *page = json_array_at(result, method->key);
    for (int count = 0; next && count < PAGE_SIZE; next = next->next, count++)
        json_push(page, json_copy(next));
    json_set_text(result, "nextCursor", json_text(next, "name"));
    errand_reply(errand, result);
}

static void list_when_ready(void *context)
{
    struct errand *errand = context;
    if (caller_is_ready(&errand->session->publication.caller, NULL))
        list(errand);
    else
        tools_await(&errand->timer, list_when_ready, errand);
}

static void list_tools(struct errand *errand)
{
    list_when_ready(errand);
}

static void get_prompt(struct errand *errand)
{
    struct error err;
    const char *name = errand_needs(errand, "name");
    cJSON *result = name ? publish_prompt(&errand->session->publication, name, &err) : NULL;
    if (result)
        errand_reply(errand, result);
    else if (name)
        errand_fail(errand, RPC_INVALID_PARAMS, err.text, NULL);
}

static void read_resource(struct errand *errand)
{
    const char *uri = errand_needs(errand, "uri");
    cJSON *result = uri ? publish_resource(&errand->session->publication, uri) : NULL;
    if (result) {
        errand_reply(errand, result);
    } else if (uri) {
        cJSON *data = json_object();
        json_set_text(data, "uri", uri);
        errand_fail(errand, errand->modern ? RPC_INVALID_PARAMS : RPC_RESOURCE_NOT_FOUND,
                    "there is no such resource; resources/list has them all", data);
    }
}

static const struct method methods[] = {
    {"initialize", initialize, LEGACY, .early = true},
    {"ping", ping, LEGACY, .early = true},
    {"logging/setLevel", set_level, LEGACY},
    {"server/discover", discover, MODERN, .cacheable = true},
    {"tools/list", list_tools, BOTH, .cacheable = true, .listing = LIST_TOOLS, "tools"},
    {"tools/call", serve_call, BOTH},
    {"prompts/list", list, BOTH, .cacheable = true, .listing = LIST_PROMPTS, "prompts"},
    {"prompts/get", get_prompt, BOTH},
    {"resources/list", list, BOTH, .cacheable = true, .listing = LIST_RESOURCES, "resources"},
    {"resources/templates/list", list, BOTH, .cacheable = true, .listing = LIST_TEMPLATES,
     "resourceTemplates"},
    {"resources/read", read_resource, BOTH, .cacheable = true},
    {"resources/subscribe", serve_subscribe, LEGACY},
    {"resources/unsubscribe", serve_unsubscribe, LEGACY},
    {"subscriptions/listen", serve_listen, MODERN},
};

static struct errand *find_errand(const struct session *session, const cJSON *id)
{
    VEC_EACH (errand, session->errands)
        if (json_equal((*errand)->id, id))
            return *errand;
    return NULL;
}

static void refuse_revision(struct errand *errand, const char *requested)
{
    cJSON *data = json_object();
    json_push(json_array_at(data, "supported"), json_string(MCP_MODERN));
    json_set_text(data, "requested", requested);
    errand_fail(errand, RPC_UNSUPPORTED_VERSION, "unsupported protocol version", data);
}

/* The name is settled once, since a hold is tied to who asked. */
static void meet(struct session *session, const cJSON *client)
{
    session->met = true;
    publish_name(&session->publication, json_text(client, "name"));
    if (session->events->met)
        session->events->met(session->context);
}

static void dispatch(struct errand *errand)
{
    struct session *session = errand->session;
    const cJSON *meta = rpc_meta(errand->message);
    const char *revision = json_text(meta, MCP_META_VERSION);
    const char *name = json_text(errand->message, "method");
    const struct method *method = NULL;
    for (size_t i = 0; i < COUNT(methods); i++)
        method = text_same(methods[i].name, name) ? &methods[i] : method;
    errand->method = method;
    errand->modern = revision;
    bool complete = revision
                        ? cJSON_IsObject(json_get(meta, MCP_META_CAPABILITIES))
                        : !method || method->early || (session->marks && method->eras & LEGACY);

    if (revision && !text_same(revision, MCP_MODERN)) {
        refuse_revision(errand, revision);
    } else if (!complete) {
        errand_fail(errand, RPC_INVALID_PARAMS, MCP_INCOMPLETE, NULL);
    } else if (!method || !(method->eras & (revision ? MODERN : LEGACY))) {
        AUTO_FREE char *problem = xformat("there is no method \"%.*s\"%s", (int)text_fit(name, 64),
                                          name, method ? " in " MCP_MODERN : "");
        errand_fail(errand, RPC_METHOD_NOT_FOUND, problem, NULL);
    } else if (session->errands.count > ERRAND_LIMIT) {
        errand_fail(errand, RPC_INTERNAL_ERROR, "the limit is 256 requests at once", NULL);
    } else {
        if (!session->met && method->run != ping)
            meet(session, revision ? json_get(meta, MCP_META_CLIENT)
                                   : json_get(errand->params, "clientInfo"));
        publish_refresh(&session->publication);
        method->run(errand);
    }
}

static void stop(struct errand *errand, const char *reason)
{
    if (errand->call)
        call_finish(errand->call, reason);
    else if (errand->marks)
        serve_end_subscription(errand);
    else
        errand_fail(errand, RPC_INTERNAL_ERROR, reason, NULL);
}

void serve_cancel(struct session *session, const cJSON *id, const char *reason)
{
    struct errand *errand = find_errand(session, id);
    if (errand) {
        errand->cancelled = true;
        stop(errand, reason);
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

cJSON *serve_parse(const char *bytes, size_t length, cJSON **complaint)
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
    if (kind == RPC_REQUEST && !find_errand(session, id)) {
        struct errand *errand = xmalloc(sizeof *errand);
        *errand = (struct errand){session, message, id, params};
        VEC_PUSH(session->errands, errand);
        dispatch(errand);
        return;
    }
    if (kind == RPC_REQUEST)
        send_message(session, rpc_id_in_use(id), NULL);
    else if (text_same(json_text(message, "method"), "notifications/cancelled"))
        serve_cancel(session, json_get(params, "requestId"), "the client cancelled it");
    cJSON_Delete(message);
}

void serve_receive(struct session *session, const char *bytes, size_t length)
{
    cJSON *complaint = NULL, *message = serve_parse(bytes, length, &complaint);
    if (message)
        serve_take(session, message);
    else
        send_message(session, complaint, NULL);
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
static void stop_those(struct session *session, bool (*chosen)(const struct errand *errand),
                       const char *reason)
{
    for (size_t i = session->errands.count; i--;)
        if (!chosen || chosen(session->errands.at[i]))
            stop(session->errands.at[i], reason);
}

static bool is_call(const struct errand *errand)
{
    return errand->call;
}

static bool waits_on_others(const struct errand *errand)
{
    return errand->marks || gate_is_held(errand->call);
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
    size_t at = 0;
    while (sessions.at[at] != session)
        at++;
    VEC_REMOVE(sessions, at);
    publish_free(&session->publication);
    VEC_FREE(session->errands);
    cJSON_Delete(session->marks);
    free(session);
}
