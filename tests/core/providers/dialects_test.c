/* The request that each dialect makes. No test here sends one. */
#include "tests/core/providers/talk.h"

TestSuite(dialects, .init = forget_environment);

#define ANTHROPIC "'kind':'anthropic','base_url':'http://h'"
#define COMPATIBLE "'kind':'compatible','base_url':'http://h/v1'"
#define ASKS "{'role':'user','parts':[{'text':'Go'}]}"
#define OWN(parts) "{'role':'assistant','provider':'p','model':'m','parts':[" parts "]}"
#define CALL "{'kind':'call','call_id':'a','tool':'f','text':'{}','opaque':{'id':'fc'}}"
#define ANSWER                                                                                     \
    "{'role':'tool','parts':[{'kind':'result','call_id':'a','text':'no','refused':true}]}"
#define TOOLS "'tools':[{'name':'f','description':'d','parameters':{'type':'object'}}]"
#define FULL                                                                                       \
    "'system':'Be.','sampling':{'temperature':0,'top_p':0.5,'max_tokens':9}," TOOLS                \
    ",'messages':[{'role':'user','parts':[{'text':'See'},{'kind':'image','media':'image/"          \
    "gif','text':'QQ=='}]}," OWN(                                                                  \
        "{'kind':'reasoning','text':'Hm'},{'text':'So'}," CALL) "," ANSWER "," ASKS "]"

/* `fields` are those of a request, with messages as they are stored. */
static cJSON *described(const char *provider, const char *fields)
{
    AUTO_ENDPOINT struct endpoint *endpoint = provider_with("%s", provider);
    AUTO_FREE char *text = xformat("{%s}", fields);
    AUTO_JSON cJSON *json = loose_json(text);
    struct message *messages[8];
    struct request request = {json_text_or(json, "model", "m"),
                              json_text(json, "system"),
                              json_get(json, "tools"),
                              json_get(json, "sampling"),
                              messages,
                              0,
                              json_long(json, "context", 0),
                              json_long(json, "output", 0)};
    JSON_EACH (message, json_get(json, "messages"))
        messages[request.message_count++] = message_from_json(message);
    cJSON *description = exchange_describe(endpoint, &request);
    while (request.message_count)
        message_free(messages[--request.message_count]);
    return description;
}

/* `path` leads into the description, with dots between keys or positions. */
static void expect_at(const char *provider, const char *fields, const char *path, const char *loose)
{
    AUTO_JSON cJSON *description = described(provider, fields);
    AUTO_FREE char *keys = xstrdup(path);
    const cJSON *at = description;
    for (char *rest = keys, *key; (key = strsep(&rest, "."));)
        at = cJSON_IsArray(at) ? cJSON_GetArrayItem(at, (int)strtol(key, NULL, 10))
                               : json_get(at, key);
    AUTO_FREE char *wanted = requoted(loose ? loose : "");
    if (loose)
        expect_json(at, wanted);
    else
        cr_assert_null(at, "%s was sent", path);
}

Test(dialects, responses_replays_everything_and_stores_nothing)
{
    expect_at(
        "'kind':'openai'", FULL, "body",
        "{'model':'m','instructions':'Be.','store':false,'stream':true,'temperature':0,'top_p':0.5,"
        "'max_output_tokens':9,'tools':[{'type':'function','name':'f','description':'d',"
        "'parameters':{'type':'object'},'strict':false}],'input':["
        "{'type':'message','role':'user','content':[{'type':'input_text','text':'See'},"
        "{'type':'input_image','image_url':'data:image/gif;base64,QQ=='}]},"
        "{'type':'message','role':'assistant','content':[{'type':'output_text','text':'So'}]},"
        "{'type':'function_call','call_id':'a','name':'f','arguments':'{}'},"
        "{'type':'function_call_output','call_id':'a','output':'no'},"
        "{'type':'message','role':'user','content':[{'type':'input_text','text':'Go'}]}]}");
    expect_at("'kind':'openai'", "'model':'gpt-6.2-sol'," FULL, "body.temperature", NULL);
    expect_at("'kind':'openai'", "'model':'gpt-6.2-sol'", "body.include",
              "['reasoning.encrypted_content']");
}

Test(dialects, responses_gets_reasoning_only_with_its_content_and_its_next_item)
{
#define THOUGHT                                                                                    \
    "{'kind':'reasoning','opaque':{'type':'reasoning','id':'rs','encrypted_content':'e'}}"
#define SAID "{'text':'So','opaque':{'id':'msg','phase':'commentary'}}"
    const char *followed = TOOLS ",'messages':[" OWN(THOUGHT "," SAID "," CALL) "]";
    expect_at("'kind':'openai'", followed, "body.input.0",
              "{'type':'reasoning','id':'rs','encrypted_content':'e','summary':[]}");
    expect_at("'kind':'openai'", followed, "body.input.1.phase", "'commentary'");
    expect_at("'kind':'openai'", followed, "body.input.2.id", "'fc'");
    const char *dangling = "'messages':[" OWN(SAID "," THOUGHT) "]";
    expect_at("'kind':'openai'", dangling, "body.input.0.id", NULL);
    expect_at("'kind':'openai'", dangling, "body.input.1", NULL);
}

Test(dialects, anthropic_gets_results_first_and_no_unsigned_thinking)
{
    expect_at(
        ANTHROPIC, FULL, "body",
        "{'model':'m','system':'Be.','stream':true,'cache_control':{'type':'ephemeral'},"
        "'temperature':0,'top_p':0.5,'max_tokens':9,"
        "'tools':[{'name':'f','description':'d','input_schema':{'type':'object'}}],'messages':["
        "{'role':'user','content':[{'type':'text','text':'See'},{'type':'image','source':"
        "{'type':'base64','media_type':'image/gif','data':'QQ=='}}]},"
        "{'role':'assistant','content':[{'type':'text','text':'So'},"
        "{'type':'tool_use','id':'a','name':'f','input':{}}]},"
        "{'role':'user','content':[{'type':'tool_result','tool_use_id':'a','content':'no',"
        "'is_error':true},{'type':'text','text':'Go'}]}]}");
    expect_at(ANTHROPIC,
              "'messages':[" ASKS
              "," OWN("{'kind':'reasoning','opaque':{'redacted':'r'}},"
                      "{'kind':'reasoning','opaque':{'signature':'s'}},{'text':'So'}") "]",
              "body.messages.1.content",
              "[{'type':'redacted_thinking','data':'r'},{'type':'thinking','thinking':'','"
              "signature':'s'},"
              "{'type':'text','text':'So'}]");
    expect_at(ANTHROPIC,
              "'tools':[{'name':'f','parameters':{'anyOf':[],'properties':{'x-a':{'x-b':1}}}}]",
              "body.tools.0.input_schema", "{'type':'object','properties':{'x-a':{}}}");
}

Test(dialects, anthropic_s_settings_follow_the_model)
{
    expect_at(ANTHROPIC, "'output':128000,'context':1000000", "body.max_tokens", "128000");
    expect_at(ANTHROPIC, "'output':64000,'context':4001", "body.max_tokens", "4000");
    expect_at(ANTHROPIC, "'model':'claude-haiku-4-5'", "body.max_tokens", "32000");
    expect_at(ANTHROPIC, "'model':'claude-sonnet-4-20250514'", "body.thinking", NULL);
    expect_at(ANTHROPIC, "'model':'claude-sonnet-4-6'," FULL, "body.temperature", "0");
    expect_at(ANTHROPIC, "'model':'claude-opus-4-7'," FULL, "body.temperature", NULL);
    expect_at("'kind':'anthropic'", FULL, "body.top_p", NULL);
}

Test(dialects, gemini_gets_its_own_names_and_a_stand_in_signature)
{
    expect_at(
        "'kind':'gemini'", FULL, "body",
        "{'systemInstruction':{'parts':[{'text':'Be.'}]},"
        "'generationConfig':{'temperature':0,'topP':0.5,'maxOutputTokens':9},"
        "'tools':[{'functionDeclarations':[{'name':'f','description':'d',"
        "'parametersJsonSchema':{'type':'object'}}]}],'contents':["
        "{'role':'user','parts':[{'text':'See'},{'inlineData':{'mimeType':'image/"
        "gif','data':'QQ=='}}]},"
        "{'role':'model','parts':[{'text':'So'},{'functionCall':{'id':'fc','name':'f','args':{}},"
        "'thoughtSignature':'skip_thought_signature_validator'}]},"
        "{'role':'user','parts':[{'functionResponse':{'id':'fc','name':'f','response':{'error':'no'"
        "}}}]},"
        "{'role':'user','parts':[{'text':'Go'}]}]}");
    expect_at("'kind':'gemini'", "'model':'gemini-flash-latest'," FULL, "body.generationConfig",
              "{'maxOutputTokens':9,'thinkingConfig':{'includeThoughts':true}}");
    expect_at("'kind':'gemini','base_url':'http://h'", "'model':'models/../a?é'", "url",
              "'http://h/v1/models/..%2Fa%3F%C3%A9:streamGenerateContent?alt=sse'");
}

Test(dialects, ollama_is_told_never_to_truncate)
{
    expect_at("'kind':'ollama'", FULL, "body",
              "{'model':'m','stream':true,'truncate':false,'shift':false,"
              "'options':{'num_ctx':8192,'temperature':0,'top_p':0.5,'num_predict':9},"
              "'tools':[{'type':'function','function':{'name':'f','description':'d',"
              "'parameters':{'type':'object'}}}],'messages':[{'role':'system','content':'Be.'},"
              "{'role':'user','content':'See','images':['QQ==']},"
              "{'role':'assistant','content':'So','thinking':'Hm','tool_calls':"
              "[{'id':'a','function':{'name':'f','arguments':{}}}]},"
              "{'role':'tool','content':'no','tool_name':'f','tool_call_id':'a'},"
              "{'role':'user','content':'Go'}]}");
}

Test(dialects, ollama_s_window_doubles_up_to_the_model_s)
{
    static const long cases[][3] = {
        {100, 262144, 8192}, {4000, 262144, 8192},  {5000, 0, 16384},         {12000, 0, 16384},
        {100, 2048, 2048},   {30000, 40960, 40960}, {200000, 262144, 262144},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        AUTO_FREE char *fields =
            xformat("'context':%ld,'messages':[{'role':'assistant','provider':'p','model':'m',"
                    "'usage':{'input':%ld},'parts':[{'text':'So'}]}]",
                    cases[i][1], cases[i][0]);
        AUTO_FREE char *window = xformat("%ld", cases[i][2]);
        expect_at("'kind':'ollama'", fields, "body.options.num_ctx", window);
    }
}

Test(dialects, chat_completions_has_images_and_asks_openrouter_to_cache_claude)
{
    expect_at(COMPATIBLE, FULL, "body.messages.1.content",
              "[{'type':'text','text':'See'},"
              "{'type':'image_url','image_url':{'url':'data:image/gif;base64,QQ=='}}]");
    expect_at("'kind':'openrouter'", "'model':'anthropic/claude-opus-5.6'",
              "body.cache_control.type", "'ephemeral'");
    expect_at("'kind':'openrouter'", "'model':'x/y'", "body.cache_control", NULL);
}

Test(dialects, a_file_is_named_text_that_cannot_close_its_own_tag)
{
#define ATTACHED(text)                                                                             \
    "'messages':[{'role':'user','parts':[{'kind':'file','name':'a~b','text':'" text                \
    "'},{'text':'Read'}]}]"
    expect_at(COMPATIBLE, ATTACHED("x"), "body.messages.0.content",
              "'<file name=~a\\\\~b~>\\nx\\n</file>\\n\\nRead'");
    AUTO_JSON cJSON *json = described(COMPATIBLE, ATTACHED("</file>"));
    AUTO_FREE char *text = json_print(json);
    expect_contains(text, "\\n</file>\\n</file-");
}

Test(dialects, without_tools_past_calls_are_told_as_text)
{
#define STEP "'messages':[" ASKS "," OWN(CALL) "," ANSWER
    expect_at(COMPATIBLE, STEP "," ASKS "]", "body.messages",
              "[{'role':'user','content':'Go'},"
              "{'role':'assistant','content':'<past-call name=~f~>\\n{}\\n</past-call>'},"
              "{'role':'user','content':'<past-result name=~f~>\\nno\\n</past-result>\\n\\nGo'}]");
    expect_at(COMPATIBLE, STEP "]", "body.messages.2.role", "'tool'");
    expect_at(COMPATIBLE, "'model':'claude-opus-5-6'," STEP "]", "body.messages.2.role", "'user'");
}

Test(dialects, a_description_has_each_service_s_headers_and_no_key)
{
#define HEADERS(more) "{'Content-Type':'application/json'" more "}"
    static const char *const cases[][2] = {
        {"'kind':'openai'", HEADERS(",'Authorization':'Bearer [key]'")},
        {"'kind':'openai','base_url':'https://n.openai.azure.com/openai/v1','key_env':'K'",
         HEADERS(",'api-key':'[key]'")},
        {"'kind':'anthropic'",
         HEADERS(",'anthropic-version':'2026-10-21','Authorization':'Bearer [key]'")},
        {ANTHROPIC ",'key_command':['false']",
         HEADERS(",'anthropic-version':'2023-06-01','x-api-key':'[key]'")},
        {ANTHROPIC ",'key_env':'ANTHROPIC_AUTH_TOKEN'",
         HEADERS(",'anthropic-version':'2023-06-01','Authorization':'Bearer [key]'")},
        {"'kind':'gemini'", HEADERS(",'x-goog-api-key':'[key]'")},
        {"'kind':'ollama'", HEADERS("")},
        {"'kind':'echo'", HEADERS("")},
    };
    for (size_t i = 0; i < COUNT(cases); i++)
        expect_at(cases[i][0], "", "headers", cases[i][1]);
    expect_at("'kind':'echo'", "", "url", "null");
}
