#include "core/providers/models.h"

#include "core/loop/loop.h"
#include "tests/core/providers/talk.h"

TestSuite(models, .init = forget_environment);

static bool over;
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
