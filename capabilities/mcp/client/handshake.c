/* Finds the era that a server speaks, and listens for changes to its tools. */
#include "capabilities/mcp/client/session_state.h"

#include "capabilities/mcp/rpc.h"
#include "core/base/text.h"
#include "core/tools/service.h"

/* Some legacy servers never answer a method that they do not know. */
enum { PATIENCE_MS = 3000 };

static void greet(struct client_session *session, enum era era);

static void set_revision(struct client_session *session, const char *revision)
{
    memcpy(session->link->revision, revision, strlen(revision) + 1);
}

static void stopped_listening(void *context, const struct rpc_outcome *outcome)
{
    struct client_session *session = context;
    session->listening = NULL;
    session->deaf |= outcome->result != NULL;
}

static void listen_for_changes(struct client_session *session)
{
    struct question question = {.answered = stopped_listening, .context = session};
    if (session->era == ERA_MODERN) {
        question.method = "subscriptions/listen";
        question.params = json_parse("{\"notifications\":{\"toolsListChanged\":true}}", NULL);
    }
    session->deaf = false;
    /* A legacy server on stdio tells of changes unasked. */
    if (question.method || session->link->ops->listen)
        session->listening = session_ask_now(session, question);
}

/* Not as soon as the stream is lost, since then an idle HUD would keep waking. */
void session_catch_up(struct client_session *session)
{
    if (!session->deaf || !session->open)
        return;
    listen_for_changes(session);
    session->events->changed(session->context);
}

static void agree(struct client_session *session, const cJSON *result)
{
    timer_stop(&session->deadline);
    if (json_true(json_get(json_get(result, "capabilities"), "tools"), "listChanged"))
        listen_for_changes(session);
    session_opened(session);
}

static enum era other_era(const struct client_session *session)
{
    return session->era == ERA_MODERN ? ERA_LEGACY : ERA_MODERN;
}

static void turned_down(struct client_session *session, const struct rpc_outcome *outcome,
                        const char *why)
{
    session->tried[session->era] = true;
    /* When both fail, what it said to `initialize` is the likelier to mean something. */
    if (session->era == ERA_LEGACY || !*session->objection.text)
        error_set(&session->objection, "the MCP handshake failed: %s", why);
    if (outcome->barred)
        return;
    if (session->tried[other_era(session)])
        session_fail(session, session->objection.text, false);
    else
        greet(session, other_era(session));
}

static void discovered(void *context, const struct rpc_outcome *outcome)
{
    struct client_session *session = context;
    session->greeting = NULL;
    timer_stop(&session->patience);
    const cJSON *supported = json_get(json_get(outcome->error, "data"), "supported");
    if (json_find(json_get(outcome->result, "supportedVersions"), MCP_MODERN)) {
        agree(session, outcome->result);
    } else if (json_find(supported, MCP_MODERN) && !session->asked_twice) {
        session->asked_twice = true;
        greet(session, ERA_MODERN);
    } else {
        turned_down(session, outcome,
                    outcome->failure ? outcome->failure : "it does not speak " MCP_MODERN);
    }
}

static void initialized(void *context, const struct rpc_outcome *outcome)
{
    struct client_session *session = context;
    session->greeting = NULL;
    const char *revision = json_text_or(outcome->result, "protocolVersion", "");
    if (!mcp_is_legacy(revision)) {
        AUTO_FREE char *unknown = xformat("its revision, \"%.40s\", is unknown", revision);
        turned_down(session, outcome, outcome->failure ? outcome->failure : unknown);
        return;
    }
    set_revision(session, revision);
    session_send(session, rpc_notification("notifications/initialized", NULL));
    agree(session, outcome->result);
}

/* It may only be slow to start, so the modern era is not ruled out. */
static void lose_patience(void *context)
{
    greet(context, ERA_LEGACY);
}

static void greet(struct client_session *session, enum era era)
{
    request_drop(session->greeting);
    timer_stop(&session->patience);
    session->era = era;
    set_revision(session, era == ERA_MODERN ? MCP_MODERN : "");
    struct question question = {"server/discover", .answered = discovered, .context = session};
    if (era == ERA_LEGACY) {
        question.method = "initialize";
        question.answered = initialized;
        question.params = json_object();
        json_set_text(question.params, "protocolVersion", MCP_LEGACY);
        json_set(question.params, "capabilities", json_object());
        json_set(question.params, "clientInfo", mcp_identity());
    }
    session->greeting = session_ask_now(session, question);
}

static void overdue(void *context)
{
    struct client_session *session = context;
    AUTO_FREE char *why = xformat("the server did not start within its timeout of %g seconds",
                                  (double)service_limit_ms(session->service) / 1000);
    session_fail(session, why, true);
}

void handshake_start(struct client_session *session, enum era era)
{
    const char *fixed = json_text(session->service, "protocol");
    int64_t limit = service_limit_ms(session->service);
    request_drop(session->listening);
    session->listening = NULL;
    session->open = false;
    timer_start(&session->deadline, limit, overdue, session);
    session->tried[ERA_MODERN] = text_same(fixed, "legacy");
    session->tried[ERA_LEGACY] = text_same(fixed, "modern");
    if (fixed)
        era = session->tried[ERA_MODERN] ? ERA_LEGACY : ERA_MODERN;
    greet(session, era == ERA_LEGACY ? ERA_LEGACY : ERA_MODERN);
    session->probed = !fixed && era != ERA_LEGACY;
    if (era == ERA_UNKNOWN)
        timer_start(&session->patience, MIN(PATIENCE_MS, limit / 2), lose_patience, session);
}

/* Some legacy servers exit when they are asked anything before `initialize`. */
bool handshake_survives(struct client_session *session)
{
    if (session->open || !session->probed || *session->end.text || !session_connect(session, NULL))
        return false;
    session->probed = false;
    session->tried[ERA_MODERN] = true;
    greet(session, ERA_LEGACY);
    return true;
}
