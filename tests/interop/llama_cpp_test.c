#include "tests/interop/scenarios.h"

/* Gives the server's origin. */
static const char *serve(struct sandbox *box, const char *model)
{
    const char *path =
        sandbox_format(box, "%s/llama.cpp/bin/llama-server", interop_setting("INTEROP_SERVERS"));
    const char *file = sandbox_format(box, "%s/%s.gguf", interop_setting("INTEROP_MODELS"), model);
    /* The models spend a token on every byte, so the context has to be large. */
    struct program *server =
        program_start(box, NULL, path,
                      WORDS("-m", file, "--alias", model, "--host", "127.0.0.1", "--port", "0",
                            "--offline", "--no-ui", "-c", "32768", "-np", "1", "-t", "1"));

    /* The port is known only from the log, which names it before this line. */
    expect_output(server, "all slots are idle");
    const char *origin = strstr(server->err, "http://127.0.0.1:");
    if (!origin)
        check_fail("llama-server did not say where it listens:\n%s", server->err);
    return sandbox_format(box, "%.*s", (int)strcspn(origin, " \n"), origin);
}

static void start(struct sandbox *box, const char *model)
{
    sandbox_set(box, "OPENAI_BASE_URL", sandbox_format(box, "%s/v1", serve(box, model)));
}

INTEROP_TESTS(llama_cpp, start)
INTEROP_DIALECT(llama_cpp, serve, compatible)
INTEROP_DIALECT(llama_cpp, serve, openai)
INTEROP_DIALECT(llama_cpp, serve, anthropic)

Test(llama_cpp, a_run_writes_a_file)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    sandbox_no_provider(box);
    start(box, "write");
    sandbox_write(box, "app/AGENTS.md", "Be brief.\n");
    expect_ok(levi_piped(box, "{type: project, name: app, path: app}", "import", "--trust", "-"));
    struct program *run = levi(box, "run", "app", "Greet me in a file", "--yes");
    expect_contains(expect_ok(run), interop_setting("INTEROP_SENTENCE"));
    expect_same(sandbox_read(box, "app/hello.txt"), "Hello.\n");
    expect_contains(run->err, "created  hello.txt");
}
