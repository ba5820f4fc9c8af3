#include "capabilities/tools.h"
#include "tests/core/docs/scratch.h"

static void expect_unbound(const struct executor *executors, const char *json, const char *message)
{
    AUTO_JSON cJSON *declarations = scratch_json(json);
    struct error err;
    cr_assert_not(tools_bind(&(struct toolset){"test", executors}, declarations, &err));
    expect_same(err.text, message);
}

Test(tools, a_declaration_needs_an_executor)
{
    expect_unbound((const struct executor[]){{0}}, "{'tools':['lone']}",
                   "tool \"lone\" is declared but has no executor");
}

Test(tools, an_executor_needs_a_declaration)
{
    expect_unbound((const struct executor[]){{"lone"}, {0}}, "{'tools':[]}",
                   "tool \"lone\" has an executor but is not declared");
}
