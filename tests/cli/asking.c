#include "tests/cli/asking.h"

#include <signal.h>

void add_persona(struct sandbox *box, const char *fields)
{
    const char *yaml = sandbox_format(box, "{type: persona, name: p, %s}", fields);
    expect_ok(levi_piped(box, yaml, "import", "--replace", "-"));
}

void add_provider(struct sandbox *box, const char *fields)
{
    const char *yaml =
        sandbox_format(box, "{type: provider, name: v, base_url: '%s', model: mock, %s}",
                       mock_url(box->mock), fields);
    expect_ok(levi_piped(box, yaml, "import", "--trust", "--replace", "-"));
}

const char *roles_sent(struct sandbox *box, const struct mock_request *request)
{
    AUTO_BUF struct buf roles = {0};
    JSON_EACH (message, json_get(request->json, "messages"))
        if (!text_same(json_text(message, "role"), "system"))
            buf_join(&roles, " ", json_text(message, "role"));
    return sandbox_format(box, "%s", buf_text(&roles));
}

void crash(struct program *program)
{
    program_signal(program, SIGKILL);
    program_wait(program);
}
