/* The kinds http and integration. */
#include "capabilities/functioncalls/outcome.h"
#include "capabilities/functioncalls/request.h"
#include "capabilities/gate.h"
#include "core/base/text.h"
#include "core/net/http.h"
#include "core/net/media.h"
#include "core/net/url.h"
#include "core/providers/key.h"
#include "core/providers/secrets.h"

/* Stands for the key in a hold. No encoding changes it. */
#define KEY_SHOWN "THE-KEY"

static bool is_keyed(const struct invocation *invocation)
{
    return text_same(invocation->kind, "integration");
}

static void describe(struct buf *out, const struct invocation *invocation,
                     const struct outgoing *request)
{
    buf_format(out, "%s %s", request->method, request->url);
    JSON_EACH (header, request->headers)
        buf_format(out, "\n%s: %s", header->string, header->valuestring);
    if (request->body)
        buf_format(out, "\n\n%s", request->body);
    AUTO_FREE char *command = json_print(json_get(invocation->config, "key_command"));
    if (json_get(invocation->config, "key_env"))
        buf_format(out, "\n\n" KEY_SHOWN " is read from $%s.",
                   json_text(invocation->config, "key_env"));
    if (json_get(invocation->config, "key_command"))
        buf_format(out, "\n\n" KEY_SHOWN " is printed by %s.", command);
    secrets_scrub(out);
}

bool http_kind_weigh(struct call *call, struct error *err)
{
    AUTO_INVOCATION struct invocation invocation = invocation_of(call);
    const char *variable = json_text(invocation.config, "key_env");
    if (variable)
        secrets_name(variable);
    AUTO_OUTGOING struct outgoing request = {0};
    if (!request_build(&invocation, is_keyed(&invocation) ? KEY_SHOWN : NULL, &request, err))
        return fail_in(err, GATE_BAD_ARGUMENTS " and call %s again", call->tool->name);
    if (variable && text_blank(getenv(variable)) && !json_get(invocation.config, "key_command"))
        return fail(err,
                    "the key's variable %s is not set; the operator sets it and starts levi "
                    "again",
                    variable);
    struct url url;
    if (!url_parse(request.url, &url, err))
        return false;
    buf_format(&call->hold.summary, "call %s, a %s to %s", call->tool->name, request.method,
               url.host);
    describe(&call->hold.detail, &invocation, &request);
    return true;
}

static void answered(struct call *call, const struct received *received)
{
    AUTO_INVOCATION struct invocation invocation = invocation_of(call);
    if (received->status == 401)
        key_forget(json_get(invocation.config, "key_command"));
    if (transfer_refuse_status(call, received))
        return;
    json_set_number(call->result, "status", (double)received->status);
    AUTO_BUF struct buf text = {0};
    if (media_text(&text, received->type, buf_text(&received->body), received->body.length)) {
        outcome_answer(call, &text, received->cut);
        return;
    }
    call_say(call, "The answer is not text, but %s.",
             received->type ? received->type : "of no stated type");
    call_finish(call, NULL);
}

static bool send_request(struct call *call, const char *key, struct error *err)
{
    if (key) {
        AUTO_FREE char *escaped = url_escaped("", key);
        secrets_value(escaped);
    }
    AUTO_INVOCATION struct invocation invocation = invocation_of(call);
    AUTO_OUTGOING struct outgoing request = {0};
    if (!request_build(&invocation, key, &request, err))
        return false;
    /* The operator wrote this address, so it is theirs to make private. */
    transfer_start(
        call, &request,
        (struct transfer_terms){invocation.limit_ms, invocation.max_bytes, true, key, answered});
    return true;
}

static void key_printed(void *context, const char *key, const char *failure)
{
    struct call *call = context;
    call_defer(call, NULL, NULL);
    struct error err;
    if (failure || !send_request(call, key, &err))
        call_finish(call, failure ? failure : err.text);
}

static void stop_key(void *state)
{
    key_cancel(state);
}

bool http_kind_run(struct call *call, struct error *err)
{
    AUTO_INVOCATION struct invocation invocation = invocation_of(call);
    const cJSON *command = json_get(invocation.config, "key_command");
    AUTO_FREE char *key = key_known(json_text(invocation.config, "key_env"), command);
    if (key || !command)
        return send_request(call, key, err);
    http_preload();
    call_defer(call, stop_key, key_run(command, key_printed, call));
    return true;
}
