#include "tests/core/providers/talk.h"

#define OPENAI "'kind':'compatible','base_url':'https://api.openai.com/v1'"

TestSuite(completions, .init = forget_environment);

/* A request with a system prompt, sampling, a tool, and a call that was answered. */
static cJSON *full_body(const char *fields, const char *model)
{
    AUTO_ENDPOINT struct endpoint *endpoint = provider_with("%s", fields);
    AUTO_JSON cJSON *stored = loose_json(
        "[{'role':'user','parts':[{'text':'Go'}]},"
        "{'role':'assistant','parts':[{'kind':'call','call_id':'a','tool':'f','text':'{}'}]},"
        "{'role':'tool','parts':[{'kind':'result','call_id':'a','text':'ok'}]}]");
    struct message *messages[3];
    size_t count = 0;
    JSON_EACH (message, stored)
        messages[count++] = message_from_json(message);
    AUTO_JSON cJSON *tools = loose_json("[{'name':'f','description':'d','parameters':{},'x':1}]");
    AUTO_JSON cJSON *sampling = loose_json("{'temperature':0,'top_p':0.5,'max_tokens':9}");
    cJSON *body =
        exchange_body(endpoint, &(struct request){model, "Be.", tools, sampling, messages, count});
    while (count)
        message_free(messages[--count]);
    return body;
}

Test(completions, a_request_has_the_plain_shape)
{
    AUTO_JSON cJSON *body = full_body("'kind':'compatible','base_url':'http://h/v1'", "qwen3");
    AUTO_FREE char *wanted = requoted(
        "{'model':'qwen3','stream':true,'stream_options':{'include_usage':true},"
        "'temperature':0,'top_p':0.5,'max_tokens':9,"
        "'tools':[{'type':'function','function':{'name':'f','description':'d','parameters':{}}}],"
        "'messages':[{'role':'system','content':'Be.'},{'role':'user','content':'Go'},"
        "{'role':'assistant','content':'','tool_calls':"
        "[{'id':'a','type':'function','function':{'name':'f','arguments':'{}'}}]},"
        "{'role':'tool','tool_call_id':'a','content':'ok'}]}");
    expect_json(body, wanted);
}

Test(completions, what_is_empty_is_left_out)
{
    AUTO_ENDPOINT struct endpoint *endpoint = provider_with(OPENAI);
    AUTO_JSON cJSON *tools = json_array();
    AUTO_JSON cJSON *body = exchange_body(endpoint, &(struct request){"gpt-6-luna", "", tools});
    expect_json(body, "{\"model\":\"gpt-6-luna\",\"messages\":[],\"store\":false,\"stream\":true,"
                      "\"stream_options\":{\"include_usage\":true}}");
}

Test(completions, a_reasoning_model_gets_only_what_it_accepts)
{
    AUTO_JSON cJSON *body = full_body(OPENAI, "gpt-6.1-terra");
    expect_same(json_text(json_first(json_get(body, "messages")), "role"), "developer");
    expect_same(json_text(body, "reasoning_effort"), "none");
    cr_assert_eq(json_long(body, "max_completion_tokens", 0), 9);
    cr_assert_not(json_get(body, "max_tokens") || json_get(body, "temperature") ||
                  json_get(body, "top_p"));

    AUTO_ENDPOINT struct endpoint *endpoint = provider_with("'kind':'openai','model':'o3'");
    expect_contains(endpoint_ignores(endpoint, NULL, "temperature"), "reasoning models");
    cr_assert_null(endpoint_ignores(endpoint, NULL, "max_tokens"));
    cr_assert_null(endpoint_ignores(endpoint, "gpt-oss:20b", "temperature"));
}

Test(completions, openrouter_keeps_its_models_reasoning)
{
    AUTO_JSON cJSON *body = full_body("'kind':'openrouter'", "openai/gpt-6.1-terra");
    cr_assert_null(json_get(body, "reasoning_effort"));
    cr_assert_eq(json_long(body, "max_tokens", 0), 9);
}

Test(completions, deepseek_gets_reasoning_content_beside_calls_that_had_none)
{
    AUTO_JSON cJSON *body =
        full_body("'kind':'compatible','base_url':'https://api.deepseek.com'", "deepseek-flash");
    const cJSON *reply = json_find_by(json_get(body, "messages"), "role", "assistant");
    expect_same(json_text(reply, "reasoning_content"), "");
}
