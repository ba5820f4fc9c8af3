/* A project "p" in ~/p, and commands run in it. For the tests with and without bubblewrap. */
#pragma once

#include <fcntl.h>
#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tests/support/hud.h"

/* `folder` is relative to HOME, and `fields` are lines of YAML. */
static inline void project_at(struct sandbox *box, const char *folder, const char *fields)
{
    sandbox_write(box, sandbox_format(box, "%s/README", folder), "hello\n");
    const char *yaml = sandbox_format(box, "type: project\nname: p\nkind: local\npath: %s/%s\n%s",
                                      box->home, folder, fields);
    expect_ok(levi_piped(box, yaml, "import", "--trust", "--replace", "-"));
}

static inline const char *command_json(struct sandbox *box, const char *command)
{
    AUTO_JSON cJSON *arguments = json_object();
    json_set_text(arguments, "command", command);
    AUTO_FREE char *text = json_print(arguments);
    return sandbox_format(box, "%s", text);
}

#define call_shell(box, json, ...)                                                                 \
    levi_start(box, NULL, "call", "--project", "p", "--json", __VA_ARGS__, "run_shell", json)

/* A text member of the result. */
static inline const char *result_text(struct program *program, const char *member)
{
    AUTO_JSON cJSON *result = json_parse(expect_ok(program), NULL);
    return sandbox_format(program->box, "%s", json_text_or(result, member, ""));
}

/* Leaves a child in the background, which keeps the pipe ~/p/pipe open for as long as it lives. */
#define LINGER "exec 9>pipe; sleep 600 & echo lingering; "

static inline int open_pipe(struct sandbox *box)
{
    const char *path = sandbox_format(box, "%s/p/pipe", box->home);
    check_system(mkfifo(path, 0600) == 0, "mkfifo");
    return open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
}

static inline void expect_nothing_lingers(int pipe)
{
    char byte;
    for (int64_t since = 0; read(pipe, &byte, 1) != 0;)
        cr_assert(check_patient(&since), "a process has outlived its command");
    close(pipe);
}

#define OUTPUT_EVENTS "FROM events WHERE kind = 'output'"
#define expect_lingering(box)                                                                      \
    expect_rows(box, "SELECT count(*) " OUTPUT_EVENTS " AND data LIKE '%lingering%'", "1")
