#include "tests/support/stub_mcp.h"

#include <signal.h>

#include "core/base/file.h"

const char *stub_program(struct sandbox *box)
{
    AUTO_FREE char *built = realpath(LEVI_FOLDER, NULL);
    return sandbox_format(box, "%s/run-tests", built);
}

static void import(struct sandbox *box, const char *connection, const char *more)
{
    const char *yaml = sandbox_format(box, "type: service\nname: stub\n%s\n%s\n", connection, more);
    levi_ok(box, "import", "--trust", "--replace", sandbox_write(box, "stub.yaml", yaml));
}

void stub_on_stdio(struct sandbox *box, const char *manner, const char *more)
{
    const char *connection =
        sandbox_format(box, "command: [env, STUB_MCP=%s, '%s']", manner, stub_program(box));
    import(box, connection, more);
}

void stub_on_http(struct sandbox *box, const char *manner, const char *more)
{
    const char *const *words =
        WORDS("STUB_HTTP=1", sandbox_format(box, "STUB_MCP=%s", manner), stub_program(box));
    struct program *server = program_start(box, NULL, "/usr/bin/env", words);
    expect_output(server, "/mcp\n");
    import(box, sandbox_format(box, "url: %s", server->out), more);
}

const char *stub_log(struct sandbox *box)
{
    const char *log = sandbox_read(box, "stub.log");
    return log ? log : "";
}

int stub_count(struct sandbox *box, const char *part)
{
    int count = 0;
    for (const char *at = stub_log(box); (at = strstr(at, part)); at++)
        count++;
    return count;
}

void(stub_expect)(struct sandbox *box, const char *part)
{
    for (int64_t since = 0; !stub_count(box, part);)
        if (!check_patient(&since))
            check_fail("the server never got %s, only:\n%s", part, stub_log(box));
}

/* One that init has yet to collect is gone too. */
static bool is_alive(long pid)
{
    AUTO_FREE char *path = xformat("/proc/%ld/stat", pid);
    AUTO_BUF struct buf status = {0};
    file_read(path, 4096, &status, NULL);
    return kill((pid_t)pid, 0) == 0 && !strstr(buf_text(&status), ") Z ");
}

void(stub_expect_gone)(struct sandbox *box)
{
    for (const char *at = stub_log(box); (at = strstr(at, "started ")); at++) {
        long pid = strtol(at + strlen("started "), NULL, 10);
        for (int64_t since = 0; is_alive(pid);)
            if (!check_patient(&since))
                check_fail("the server, %ld, is still running", pid);
    }
}
