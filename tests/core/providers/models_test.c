#include "core/providers/models.h"

#include "core/loop/loop.h"
#include "tests/core/providers/talk.h"

TestSuite(models, .init = forget_environment);

static bool over;
static cJSON *facts;
static struct buf told; /* the provider's name and its models, or the failure */

static void listed(void *context, const struct endpoint *endpoint, const cJSON *models,
                   const struct error *failure)
{
    buf_put(&told, failure ? failure->text : endpoint->name);
    JSON_EACH (model, models) {
        buf_join(&told, " ", json_text(model, "id"));
        if (json_get(model, "context"))
            buf_format(&told, "=%ld", json_long(model, "context", 0));
    }
    cJSON_Delete(facts);
    facts = json_copy(models);
    over = true;
}

static const char *outcome(const struct lookup *started)
{
    cr_assert_not_null(started);
    buf_cut(&told, 0);
    over = false;
    loop_run(&over);
    return told.data;
}

static const char *list(const char *kind, const char *loose)
{
    AUTO_MOCK struct mock *mock = mock_start();
    AUTO_FREE char *body = requoted(loose);
    mock_route(mock, "/v1/models", (struct mock_reply){.body = body});
    mock_route(mock, "/api/tags", (struct mock_reply){.body = body});
    AUTO_ENDPOINT struct endpoint *endpoint =
        provider_with("'kind':'%s','base_url':'%s'", kind, mock_url(mock));
    return outcome(models_list(endpoint, listed, NULL));
}

Test(models, chat_models_come_first_in_the_server_s_order)
{
    expect_same(list("compatible", "{'data':[{'id':'Nomic-Embed'},{'id':'b','max_model_len':8},{},"
                                   "{'id':'whisper-1'},{'id':'gpt-5.5'}]}"),
                "p b=8 gpt-5.5 Nomic-Embed whisper-1");
}

Test(models, a_vendor_s_list_starts_with_its_newest_general_model_that_takes_tools)
{
    expect_contains(list("openai",
                         "{'data':[{'id':'dall-e-3'},{'id':'gpt-4o'},"
                         "{'id':'gpt-6.3-astra'},{'id':'gpt-6.2-sol'},{'id':'gpt-6-luna'},"
                         "{'id':'gpt-6.2-terra','shutdown_date':'2027-01-14'},"
                         "{'id':'gpt-6.1-terra','shutdown_date':null}]}"),
                    "p gpt-6.1-terra gpt-4o ");
    expect_same(list("openrouter", "{'data':[{'id':'x/new','context_length':9},"
                                   "{'id':'openai/gpt-5.5'}]}"),
                "p openai/gpt-5.5 x/new=9");
}

Test(models, an_unusable_list_is_a_failure)
{
    expect_contains(list("ollama", "{'models':[]}"), "no models; add one with `ollama pull`");
    expect_contains(list("compatible", "<html>"), "not a list of models");
}

Test(models, echo_lists_itself)
{
    AUTO_ENDPOINT struct endpoint *echo = provider_with("'kind':'echo'");
    expect_same(outcome(models_list(echo, listed, NULL)), "p echo");
}

Test(models, the_local_search_asks_only_ollama_host)
{
    AUTO_MOCK struct mock *mock = mock_start();
    mock_route(mock, "/api/tags",
               (struct mock_reply){.body = "{\"models\":[{\"name\":\"mock\"}]}"});
    setenv("OLLAMA_HOST", mock_origin(mock), true);
    models_cancel(models_find_local(listed, NULL));
    expect_same(outcome(models_find_local(listed, NULL)), "ollama mock");
    cr_assert_eq(mock_requests(mock, NULL), 1);

    setenv("OLLAMA_HOST", mock_dead_url(mock), true);
    expect_contains(outcome(models_find_local(listed, NULL)), "cannot reach provider \"ollama\"");
}

static void expect_facts(const char *loose)
{
    AUTO_FREE char *wanted = requoted(loose);
    expect_json(facts, wanted);
}

Test(models, a_list_gives_the_facts_that_it_has)
{
    list("openrouter",
         "{'data':[{'id':'a','top_provider':{'max_completion_tokens':7},"
         "'supported_parameters':['tools'],'pricing':{'prompt':'0.000003','completion':'0',"
         "'input_cache_read':'0.0000003'}},{'id':'auto','pricing':{'prompt':'-1'}}]}");
    expect_facts("[{'id':'a','output':7,'tools':true,'sampling':false,"
                 "'price':{'input':3,'output':0,'cache_read':0.3}},{'id':'auto'}]");
    list("ollama", "{'models':[{'name':'e','capabilities':['embedding']},"
                   "{'name':'a','capabilities':['completion']},{'name':'old'}]}");
    expect_facts("[{'id':'a','tools':false},{'id':'old'}]");
    list("anthropic",
         "{'data':[{'id':'claude-fable-5-2'},{'id':'claude-sonnet-4-6'},"
         "{'id':'claude-sonnet-5-6','max_input_tokens':9,'max_tokens':7}],'last_id':'x'}");
    expect_facts("[{'id':'claude-sonnet-5-6','context':9,'output':7},{'id':'claude-fable-5-2'},{'"
                 "id':'claude-sonnet-4-6'}]");
    list("gemini", "{'models':[{'name':'models/aqa','supportedGenerationMethods':[]},"
                   "{'name':'models/gemini-4-neon'},{'name':'models/"
                   "gemini-3.8-flash','inputTokenLimit':9,'outputTokenLimit':7}]}");
    expect_facts("[{'id':'gemini-3.8-flash','context':9,'output':7},{'id':'gemini-4-neon'}]");
}

static void raise_flag(void *flag)
{
    *(bool *)flag = true;
}

static void step(void)
{
    bool stepped = false;
    struct timer timer = {0};
    timer_start(&timer, 0, raise_flag, &stepped);
    loop_run(&stepped);
}

static void expect_two_pages(const char *kind, const char *first, const char *second,
                             const char *query)
{
    AUTO_MOCK struct mock *mock = mock_start();
    AUTO_FREE char *one = requoted(first);
    AUTO_FREE char *two = requoted(second);
    AUTO_ENDPOINT struct endpoint *endpoint =
        provider_with("'kind':'%s','base_url':'%s'", kind, mock_url(mock));
    mock_route(mock, "/v1/models", (struct mock_reply){.body = one});
    expect_contains(outcome(models_list(endpoint, listed, NULL)), "limit of 100 pages");
    expect_contains(mock_request(mock, "/v1/models", 2)->path, query);

    /* Run the loop a step at a time, so that the route changes between two requests. */
    struct lookup *lookup = models_list(endpoint, listed, NULL);
    while (mock_requests(mock, NULL) == 100)
        step();
    mock_route(mock, "/v1/models", (struct mock_reply){.body = two});
    const char *names = outcome(lookup);
    cr_assert(text_starts(names, "p a ") && strstr(names, "a b"), "%s", names);
}

Test(models, pages_are_joined_up_to_a_limit)
{
    expect_two_pages("anthropic", "{'data':[{'id':'a'}],'has_more':true,'last_id':'a'}",
                     "{'data':[{'id':'b'}]}", "?after_id=a");
    expect_two_pages("gemini", "{'models':[{'name':'a'}],'nextPageToken':'x&='}",
                     "{'models':[{'name':'b'}]}", "?pageToken=x%26%3D");
}
