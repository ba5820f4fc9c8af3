#include "capabilities/tools.h"
#include "tests/core/docs/scratch.h"

static void expect_unbound(const struct executor *executors, const char *heads, const char *message)
{
    struct error err;
    cr_assert_not(tools_bind(&(struct toolset){"test", executors}, heads, &err));
    expect_same(err.text, message);
}

Test(tools, a_declaration_needs_an_executor)
{
    expect_unbound((const struct executor[]){{0}}, "\0lone\0",
                   "tool \"lone\" is declared but has no executor");
}

Test(tools, an_executor_needs_a_declaration)
{
    expect_unbound((const struct executor[]){{"lone"}, {0}}, "\0",
                   "tool \"lone\" has an executor but is not declared");
}
