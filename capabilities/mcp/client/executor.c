/* A call of a service's tool: waits for the server, asks it, and reads its answer. */
#include "capabilities/functioncalls/aside.h"
#include "capabilities/mcp/client/content.h"
#include "capabilities/mcp/client/server.h"
#include "capabilities/tools.h"
#include "core/base/text.h"
#include "core/providers/secrets.h"

enum { MOST_ROUNDS = 8, LONGEST_PROGRESS = 200 };

#define DECLINED "(The server had a question for the operator, which was declined.)"
#define REDEFINED "call %s, which its server has redefined"

struct remote_call {
    struct call *call;
    struct request *request;
    cJSON *params, *schema;
    char *refusal;
    int64_t due;
    int rounds;
    bool declined; /* the server had a question for the operator */
};

static const char *own_name(const struct call *call)
{
    return json_text(tool_declaration(call->tool), "name");
}

static struct server *server_called(const struct call *call, struct error *why)
{
    return server_of(call->tool->doc, call->tool->view, why);
}

/* With "*" the operator trusts the server itself, whatever tools it may come to have. */
static bool is_in_doubt(const struct call *call, const struct server *server)
{
    const cJSON *routine = json_get(doc_authority(call->tool->doc, call->tool->view), "routine");
    return !json_find(routine, "*") && record_doubts(&server->record, own_name(call));
}

static bool weigh(struct call *call, struct error *err)
{
    const struct server *server = server_called(call, err);
    if (!server)
        return fail_in(err, "service \"%s\"", call->tool->doc->name);
    if (is_in_doubt(call, server)) {
        call->consequence = MAX(call->consequence, CONSEQUENTIAL);
        buf_format(&call->hold.summary, REDEFINED, call->tool->name);
        buf_format(&call->hold.detail, "It now reads: %s\n", tool_description(call->tool));
    }
    return true;
}

static void release(void *context)
{
    AUTO_FREE struct remote_call *remote = context;
    request_cancel(remote->request);
    cJSON_Delete(remote->params);
    cJSON_Delete(remote->schema);
    free(remote->refusal);
}

static void deliver(void *context)
{
    struct remote_call *remote = context;
    call_finish(remote->call, remote->refusal);
}

/* From the loop, since the caller may go on to use the session that is telling us this. */
static void end(struct remote_call *remote, const char *failure)
{
    if (failure)
        remote->refusal = xformat("service \"%s\": %s", remote->call->tool->doc->name, failure);
    timer_start(&remote->call->timer, 0, deliver, remote);
}

static void take_error(struct remote_call *remote, const cJSON *result)
{
    AUTO_JSON cJSON *answer = json_object();
    content_read(result, false, answer);
    AUTO_BUF struct buf failure = {0};
    AUTO_FREE char *data = json_print(json_get(answer, "data"));
    buf_put(&failure, json_text_or(answer, "message", ""));
    if (remote->declined)
        buf_join(&failure, " ", DECLINED);
    if (json_get(answer, "data"))
        buf_join(&failure, "\n", data);
    end(remote, buf_text(&failure));
}

/* From {result, images, declined, keys}, where the keys are there only for a model. */
static bool digest(struct aside *aside, struct error *err)
{
    const cJSON *input = aside->arguments;
    content_read(json_get(input, "result"), json_true(input, "images"), aside->result);
    if (json_get(input, "keys"))
        content_shorten(aside->result, json_get(input, "keys"));
    if (json_true(input, "declined")) {
        AUTO_BUF struct buf message = {0};
        buf_put(&message, json_text_or(aside->result, "message", ""));
        buf_join(&message, " ", DECLINED);
        json_set_text(aside->result, "message", message.data);
    }
    return true;
}

static void take_result(struct remote_call *remote, cJSON *result)
{
    struct call *call = remote->call;
    bool for_model = call->caller->persona || call->caller->guest;
    cJSON *input = json_object();
    json_object_at(input, "result")->child = result->child;
    result->child = NULL;
    json_set_bool(input, "images",
                  for_model && call->caller->conversation &&
                      json_true(doc_authority(call->tool->doc, call->tool->view), "images"));
    json_set_bool(input, "declined", remote->declined);
    json_set(input, "keys", for_model ? secrets_known() : NULL);
    release(remote);
    aside_run_on(call, digest, input);
}

/* We declare no capability, but a server that asks anyway may still manage without. */
static bool answer_questions(struct remote_call *remote, const cJSON *result)
{
    cJSON *responses = json_set(remote->params, "inputResponses", json_object());
    JSON_EACH (question, json_get(result, "inputRequests")) {
        const char *method = json_text(question, "method");
        bool elicits = text_same(method, "elicitation/create");
        if (!question->string || (!elicits && !text_same(method, "roots/list")))
            return false;
        remote->declined |= elicits;
        cJSON_AddItemToObject(
            responses, question->string,
            json_parse(elicits ? "{\"action\":\"decline\"}" : "{\"roots\":[]}", NULL));
    }
    if (!json_first(responses))
        json_set(remote->params, "inputResponses", NULL);
    json_set(remote->params, "requestState", json_copy(json_get(result, "requestState")));
    return true;
}

static void proceed(void *context);

static void answered(void *context, const struct rpc_outcome *outcome)
{
    struct remote_call *remote = context;
    remote->request = NULL;
    if (!outcome->result) {
        /* It was turned away at the door, unless an earlier round got in. */
        remote->call->acted = !outcome->barred || remote->rounds > 1;
        bool unsure = !outcome->error && !outcome->barred;
        AUTO_FREE char *failure = xformat(
            "%s%s", unsure ? "the call may or may not have taken effect: " : "", outcome->failure);
        end(remote, failure);
    } else if (!text_same(json_text(outcome->result, "resultType"), "input_required")) {
        if (json_true(outcome->result, "isError"))
            take_error(remote, outcome->result);
        else
            take_result(remote, outcome->result);
    } else if (remote->rounds < MOST_ROUNDS && answer_questions(remote, outcome->result)) {
        proceed(remote);
    } else {
        end(remote,
            "the tool needs an answer from the operator or a model, which levi cannot give");
    }
}

static void progressed(void *context, const cJSON *progress)
{
    struct remote_call *remote = context;
    const char *message = json_text_or(progress, "message", "");
    AUTO_BUF struct buf text = {0};
    buf_format(&text, "%g", json_number(progress, "progress", 0));
    if (json_number(progress, "total", 0) > 0)
        buf_format(&text, "/%g", json_number(progress, "total", 0));
    /* Dropped whole rather than cut, since half of a key would not be scrubbed. */
    if (*message && strlen(message) <= LONGEST_PROGRESS)
        buf_join(&text, " ", message);
    call_progress(remote->call, "%s", text.data);
}

static void ask(struct remote_call *remote, struct server *server, const cJSON *listed)
{
    if (!remote->rounds++)
        remote->due = loop_now() + server->limit_ms;
    remote->call->acted = true;
    cJSON_Delete(remote->schema);
    remote->schema = json_copy(json_get(listed, "parameters"));
    remote->request = session_ask(
        server->session,
        (struct question){"tools/call", json_copy(remote->params), remote->schema,
                          MAX(remote->due - loop_now(), 1), answered, progressed, remote});
}

static void go_ahead(struct call *call)
{
    struct server *server = server_called(call, NULL);
    if (server && call->consequence != ROUTINE)
        record_trust(&server->record, own_name(call));
    if (server)
        server_need(server, call->tool->view);
    timer_start(&call->timer, 0, proceed, call->state);
}

static void proceed(void *context)
{
    struct remote_call *remote = context;
    struct call *call = remote->call;
    struct error why;
    struct server *server = server_called(call, &why);
    if (server && server->state == SERVICE_STARTING) {
        tools_await(&call->timer, proceed, remote);
        return;
    }
    if (!server || server->state != SERVICE_READY) {
        end(remote, !server                         ? why.text
                    : server->state == SERVICE_IDLE ? "it was changed meanwhile"
                                                    : server->why.text);
        return;
    }
    /* The gate went by the list from before the server started. */
    const cJSON *listed = json_find_by(server->tools, "name", own_name(call));
    if (!listed)
        end(remote, "it no longer has this tool");
    else if (!remote->rounds && call->consequence == ROUTINE && is_in_doubt(call, server))
        call_hold_again(call, 0, go_ahead, REDEFINED, call->tool->name);
    else
        ask(remote, server, listed);
}

static bool run(struct call *call, struct error *err)
{
    struct remote_call *remote = xmalloc(sizeof *remote);
    *remote = (struct remote_call){call, .params = json_object()};
    json_set_text(remote->params, "name", own_name(call));
    json_set(remote->params, "arguments", json_copy(call->arguments));
    call_defer(call, release, remote);
    go_ahead(call);
    return true;
}

const struct executor service_executor = {"service", run, weigh};
