#include "tests/cli/coding.h"

void add_project(struct sandbox *box, const char *fields)
{
    sandbox_set(box, "LEVI_BWRAP", "/nonexistent");
    sandbox_write(box, "app/notes.txt", "one\n");
    const char *yaml = sandbox_format(box, "{type: project, name: app, path: ~/app, %s}", fields);
    expect_ok(levi_piped(box, yaml, "import", "--trust", "--replace", "-"));
}
