#include <unistd.h>

#include "tests/interop/scenarios.h"

const char *interop_ollama(struct sandbox *box, const char *model)
{
    const char *path =
        sandbox_format(box, "%s/ollama/bin/ollama", interop_setting("INTEROP_SERVERS"));
    int port;
    close(mock_bind(&port));
    const char *origin = sandbox_format(box, "http://127.0.0.1:%d", port);
    sandbox_set(box, "OLLAMA_HOST", origin);
    sandbox_set(box, "OLLAMA_NO_CLOUD", "1");
    expect_output(program_start(box, NULL, path, WORDS("serve")), "Listening on");
    const char *file =
        sandbox_format(box, "%s/%s.Modelfile", interop_setting("INTEROP_MODELS"), model);
    expect_ok(program_start(box, NULL, path, WORDS("create", model, "-f", file)));
    return origin;
}

static void start(struct sandbox *box, const char *model)
{
    interop_ollama(box, model);
}

INTEROP_TESTS(ollama, start)
INTEROP_DIALECT(ollama, interop_ollama, compatible)
INTEROP_DIALECT(ollama, interop_ollama, openai)
INTEROP_DIALECT(ollama, interop_ollama, anthropic)
INTEROP_CUT(ollama, interop_ollama, ollama)

/* The model spends a token on every byte, which is four times the estimate. */
static struct program *ask_at_length(struct sandbox *box, int bytes)
{
    sandbox_no_provider(box);
    start(box, "say");
    return levi_piped(box, sandbox_format(box, "%0*d", bytes, 0), "ask");
}

Test(ollama, a_prompt_past_the_first_window_gets_a_wider_one)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    expect_contains(expect_ok(ask_at_length(box, 8200)), interop_setting("INTEROP_SENTENCE"));
    expect_rows(box, "SELECT max(json_extract(body, '$.usage.input')) > 8200 FROM messages", "1");
}

Test(ollama, a_prompt_past_the_model_s_context_is_an_error)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    expect_same(expect_failure(ask_at_length(box, 40000), 1, "too long for this model"), "");
}
