/* No test here makes a request. */
#include "core/providers/address.h"
#include "tests/core/providers/talk.h"

TestSuite(endpoint, .init = forget_environment);

/* Takes the endpoint. `wanted` is its name, kind, address and key variable. */
static void expect_endpoint(struct endpoint *taken, const char *wanted)
{
    AUTO_ENDPOINT struct endpoint *endpoint = taken;
    cr_assert_not_null(endpoint, "no endpoint for %s", wanted);
    AUTO_FREE char *text = xformat("%s %s %s %s", endpoint->name, endpoint->kind->name,
                                   endpoint->base_url, endpoint->key_env ? endpoint->key_env : "-");
    expect_same(text, wanted);
}

Test(endpoint, a_bad_document_is_refused_without_quoting_secrets)
{
    static const char *const cases[][2] = {
        {"{'kind':'morse'}", "kind: this version cannot talk to \"morse\"; use one of"},
        {"{'kind':'compatible','base_url':''}", "base_url: a compatible provider needs an address"},
        {"{'kind':'openai','base_url':'localhost:8080'}", "must start with http:// or https://"},
        {"{'kind':'openai','base_url':'https://me:SECRET@host/v1'}", "user name or password"},
        {"{'kind':'openai','base_url':'https://host/v1?key=SECRET'}", "a query"},
        {"{'kind':'openai','key_env':'sk-SECRET'}", "key_env: must name"},
        {"{'kind':'openai','key_env':'gsk_SECRETabcdefghijklmnopqrstuvwxyz'}",
         "key_env: must name"},
        {"{'kind':'openai','key_command':['']}", "key_command: must be a program"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        AUTO_JSON cJSON *document = loose_json(cases[i][0]);
        struct error err;
        cr_assert_not(endpoint_check(document, &err), "%s", cases[i][0]);
        expect_contains(err.text, cases[i][1]);
        expect_lacks(err.text, "SECRET");
    }
}

Test(endpoint, a_default_key_belongs_to_the_default_address)
{
    static const char *const cases[][2] = {
        {"'kind':'openai'", "p openai https://api.openai.com/v1 OPENAI_API_KEY"},
        {"'kind':'openai','base_url':' https://api.openai.com/v1/chat/completions/'",
         "p openai https://api.openai.com/v1 OPENAI_API_KEY"},
        {"'kind':'openai','base_url':'http://api.openai.com/v1'",
         "p openai http://api.openai.com/v1 -"},
        {"'kind':'openai','key_command':['pass']", "p openai https://api.openai.com/v1 -"},
        {"'kind':'openrouter','base_url':'https://h/v1','key_env':'K'",
         "p openrouter https://h/v1 K"},
        {"'kind':'ollama','base_url':'http://h:1/'", "p ollama http://h:1 -"},
        {"'kind':'anthropic'", "p anthropic https://api.anthropic.com ANTHROPIC_API_KEY"},
        {"'kind':'anthropic','base_url':'http://h/v1/messages'", "p anthropic http://h -"},
        {"'kind':'gemini','base_url':'http://h'", "p gemini http://h/v1 -"},
        {"'kind':'gemini','base_url':'http://h/v1beta/'", "p gemini http://h/v1beta -"},
        {"'kind':'ollama','base_url':'https://ollama.com/v1'",
         "p ollama https://ollama.com OLLAMA_API_KEY"},
    };
    for (size_t i = 0; i < COUNT(cases); i++)
        expect_endpoint(provider_with("%s", cases[i][0]), cases[i][1]);
}

Test(endpoint, ollama_host_is_read_as_ollama_reads_it)
{
    static const char *const cases[][2] = {
        {"", "http://127.0.0.1:11434"},        {"box", "http://box:11434"},
        {":99", "http://127.0.0.1:99"},        {"0.0.0.0", "http://127.0.0.1:11434"},
        {"::", "http://[::1]:11434"},          {"[::]:99", "http://[::1]:99"},
        {"fe80::1", "http://[fe80::1]:11434"}, {"[::1]", "http://[::1]:11434"},
        {"http://box", "http://box"},          {" https://box:99/llm/ ", "https://box:99/llm"},
        {"ollama.com", "https://ollama.com"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        AUTO_FREE char *address = address_of_ollama(cases[i][0]);
        expect_same(address, cases[i][1]);
    }
}

Test(endpoint, each_variable_outranks_those_set_before_it)
{
    static const char *const steps[][3] = {
        {"AZURE_OPENAI_ENDPOINT", "https://n.openai.azure.com/",
         "azure compatible https://n.openai.azure.com/openai/v1 AZURE_OPENAI_API_KEY"},
        {"DEEPSEEK_API_KEY", "k", "deepseek compatible https://api.deepseek.com DEEPSEEK_API_KEY"},
        {"GROQ_API_KEY", "k", "groq compatible https://api.groq.com/openai/v1 GROQ_API_KEY"},
        {"GROQ_BASE_URL", "https://h", "groq compatible https://h/openai/v1 GROQ_API_KEY"},
        {"OPENROUTER_API_KEY", "k",
         "openrouter openrouter https://openrouter.ai/api/v1 OPENROUTER_API_KEY"},
        {"GEMINI_API_KEY", "k",
         "gemini gemini https://generativelanguage.googleapis.com/v1 GEMINI_API_KEY"},
        {"GOOGLE_GEMINI_BASE_URL", "http://g", "gemini gemini http://g/v1 GEMINI_API_KEY"},
        {"GOOGLE_API_KEY", "k", "gemini gemini http://g/v1 GOOGLE_API_KEY"},
        {"ANTHROPIC_AUTH_TOKEN", "k",
         "anthropic anthropic https://api.anthropic.com ANTHROPIC_AUTH_TOKEN"},
        {"ANTHROPIC_BASE_URL", "http://a/", "anthropic anthropic http://a ANTHROPIC_AUTH_TOKEN"},
        {"ANTHROPIC_API_KEY", "k", "anthropic anthropic http://a ANTHROPIC_API_KEY"},
        {"OPENAI_API_KEY", "k", "openai openai https://api.openai.com/v1 OPENAI_API_KEY"},
        {"OPENAI_BASE_URL", "http://h/v1/", "env compatible http://h/v1 OPENAI_API_KEY"},
        {"OPENAI_API_KEY", "", "env compatible http://h/v1 -"},
    };
    setenv("AZURE_OPENAI_API_KEY", "k", true);
    cr_assert_null(endpoint_from_environment());
    for (size_t i = 0; i < COUNT(steps); i++) {
        setenv(steps[i][0], steps[i][1], true);
        expect_endpoint(endpoint_from_environment(), steps[i][2]);
    }
    setenv("LEVI_MODEL", "chosen", true);
    AUTO_ENDPOINT struct endpoint *endpoint = endpoint_from_environment();
    expect_same(endpoint->model, "chosen");
}

Test(endpoint, ollama_host_replaces_the_usual_local_places)
{
    static const char *const places[] = {
        "ollama ollama http://127.0.0.1:11434 -",
        "llama.cpp compatible http://127.0.0.1:9931/v1 -",
        "llama.cpp compatible http://127.0.0.1:8080/v1 -",
    };
    for (size_t i = 0; i < COUNT(places); i++) {
        expect_endpoint(endpoint_from_local(endpoint_local_server(i)), places[i]);
        cr_assert(text_same(endpoint_local_server(i)->owner, i ? "llamacpp" : NULL));
    }
    cr_assert_null(endpoint_local_server(COUNT(places)));

    setenv("OLLAMA_HOST", "box:1", true);
    expect_endpoint(endpoint_from_local(endpoint_local_server(0)), "ollama ollama http://box:1 -");
    cr_assert_null(endpoint_local_server(1));
}
