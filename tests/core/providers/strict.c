#include "tests/core/providers/strict.h"

static const cJSON *last_of(const cJSON *list)
{
    return json_first(list) ? json_first(list)->prev : NULL;
}

static void rule(bool kept, const char *words, const cJSON *body)
{
    if (!kept)
        check_fail("400: %s\n%s", words, json_pretty(body));
}

static long number_of(const char *signature)
{
    return signature && text_starts(signature, "sig-") ? strtol(signature + 4, NULL, 10) : 0;
}

static char *anthropic_reply(int number, bool calls)
{
    AUTO_BUF struct buf text = {0};
    buf_format(&text,
               EVENT("message_start", "'message':{'usage':{'input_tokens':5}}")
                   BLOCK(0, "'type':'thinking','thinking':'','signature':''")
                       GROWS(0, "'thinking':'Hm %d'") GROWS(0, "'signature':'sig-%d'"),
               number, number);
    if (calls)
        buf_format(&text,
                   BLOCK(1, "'type':'text','text':'\\n'")
                       BLOCK(2, "'type':'tool_use','id':'a%d','name':'time_now','input':{}")
                           BLOCK(3, "'type':'tool_use','id':'b%d','name':'time_now','input':{}")
                               STOPS("tool_use"),
                   number, number);
    else
        buf_put(&text, BLOCK(1, "'type':'text','text':'Done.'") STOPS("end_turn"));
    return requoted(text.data);
}

/* Whether all before `message` is exactly the request that the signed reply answered. */
static bool is_bound(const cJSON *bodies, const cJSON *message, const char *signature)
{
    const cJSON *body = last_of(bodies);
    const cJSON *origin = cJSON_GetArrayItem(bodies, (int)number_of(signature) - 1);
    const cJSON *now = json_first(json_get(body, "messages"));
    JSON_EACH (then, json_get(origin, "messages")) {
        if (now == message || !json_equal(then, now))
            return false;
        now = now->next;
    }
    return now == message && json_equal(json_get(origin, "system"), json_get(body, "system")) &&
           json_equal(json_get(origin, "tools"), json_get(body, "tools"));
}

static int judge_blocks(const cJSON *bodies, const cJSON *message, const cJSON *before)
{
    const cJSON *body = last_of(bodies), *content = json_get(message, "content");
    const cJSON *answer = json_first(json_get(message->next, "content"));
    int signatures = 0;
    rule(json_first(content), "a message is empty", body);
    JSON_EACH (block, content) {
        const char *type = json_text(block, "type");
        if (text_same(type, "text")) {
            rule(!text_blank(json_text(block, "text")), "a text block is blank", body);
        } else if (text_same(type, "thinking")) {
            AUTO_FREE char *thought = xformat("Hm %ld", number_of(json_text(block, "signature")));
            rule(text_same(thought, json_text(block, "thinking")), "thinking was changed", body);
            rule(is_bound(bodies, message, json_text(block, "signature")),
                 "thinking is bound to a different conversation", body);
            signatures++;
        } else if (text_same(type, "tool_use")) {
            const char *id = json_text(block, "id");
            rule(json_get(body, "tools"), "calls need tools, behind Bedrock", body);
            rule(!strpbrk(id, ".: "), "a call's id is unfit", body);
            rule(text_same(id, json_text(answer, "tool_use_id")), "results must come first", body);
            answer = answer->next;
        } else if (text_same(type, "tool_result")) {
            rule(json_find_by(json_get(before, "content"), "id", json_text(block, "tool_use_id")),
                 "a result has no call", body);
        }
    }
    return signatures;
}

static void judge_ends(const cJSON *turns, const cJSON *body)
{
    rule(text_same(json_text(json_first(turns), "role"), "user"), "the user must start", body);
    rule(text_same(json_text(last_of(turns), "role"), "user"), "the user must end", body);
}

static int anthropic_judge(const cJSON *bodies)
{
    const cJSON *body = last_of(bodies), *before = NULL;
    rule(json_long(body, "max_tokens", 0) > 0, "max_tokens is required", body);
    rule(!json_get(body, "temperature") && !json_get(body, "top_p"), "no sampling", body);
    rule(text_same(json_text(json_get(body, "thinking"), "type"), "adaptive"),
         "thinking must be adaptive", body);
    judge_ends(json_get(body, "messages"), body);
    int signatures = 0;
    JSON_EACH (message, json_get(body, "messages")) {
        signatures += judge_blocks(bodies, message, before);
        before = message;
    }
    return signatures;
}

static char *gemini_reply(int number, bool calls)
{
    AUTO_BUF struct buf text = {0};
    buf_put(&text, PARTS("{'text':'Hm','thought':true}"));
    if (calls)
        buf_format(&text,
                   PARTS("{'functionCall':{'name':'time_now'},'thoughtSignature':'sig-%d'}")
                       PARTS("{'functionCall':{'id':'b%d','name':'time_now','args':{}}}"),
                   number, number);
    else
        buf_format(&text,
                   PARTS("{'text':'Done.'}") PARTS("{'text':'','thoughtSignature':'sig-%d'}"),
                   number);
    buf_put(&text, ENDS("STOP"));
    return requoted(text.data);
}

static void judge_answer(const cJSON *call, const cJSON *part, const cJSON *body)
{
    const cJSON *answer = json_get(part, "functionResponse"), *said = json_get(answer, "response");
    rule(text_same(json_text(call, "name"), json_text(answer, "name")) &&
             text_same(json_text(call, "id"), json_text(answer, "id")),
         "the next turn must answer every call", body);
    rule(json_text(said, "output") || json_text(said, "error"), "a response must be text", body);
}

static int gemini_judge(const cJSON *bodies)
{
    const cJSON *body = last_of(bodies), *turns = json_get(body, "contents");
    rule(!json_get(json_get(body, "generationConfig"), "temperature"), "no temperature", body);
    JSON_EACH (tool, json_get(json_first(json_get(body, "tools")), "functionDeclarations"))
        rule(!json_get(tool, "parameters"), "`parameters` is not JSON Schema", body);
    judge_ends(turns, body);
    int signatures = 0, open = 0;
    JSON_EACH (turn, turns) {
        const cJSON *answer = json_first(json_get(turn->next, "parts"));
        int calls = 0;
        rule(json_first(json_get(turn, "parts")), "a turn is empty", body);
        JSON_EACH (part, json_get(turn, "parts")) {
            const char *signature = json_text(part, "thoughtSignature");
            const cJSON *call = json_get(part, "functionCall");
            signatures += number_of(signature) > 0;
            open -= json_get(part, "functionResponse") != NULL;
            rule(!signature || call || text_same(json_text(part, "text"), ""),
                 "a signature has left its part", body);
            if (!call)
                continue;
            rule(text_same(json_text(turn->prev, "role"), "user"), "a call must follow the user",
                 body);
            rule(calls++ || number_of(signature) ||
                     text_same(signature, "skip_thought_signature_validator"),
                 "the first call lacks its thought_signature", body);
            judge_answer(call, answer, body);
            answer = answer->next;
        }
        rule(!open, "responses and calls differ in number", body);
        open = calls;
    }
    return signatures;
}

const struct service strict_anthropic = {"anthropic", "claude-sonnet-5-6", anthropic_reply,
                                         anthropic_judge};
const struct service strict_gemini = {"gemini", "gemini-3.8-flash", gemini_reply, gemini_judge};
