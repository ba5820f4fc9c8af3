#include "tests/support/awkward.h"
#include "tests/support/sandbox.h"

Test(graphviz, it_reads_the_rules_and_links_and_nothing_else)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    expect_ok(levi_piped(box, AWKWARD_MAP, "import", "-"));
    struct program *dot = sandbox_shell(box, "levi export map odd --as dot | dot -Tjson");
    struct error err;
    AUTO_JSON cJSON *graph = json_parse(expect_ok(dot), &err);
    cr_assert_eq(json_count(json_get(graph, "objects")), 2);
    cr_assert_eq(json_count(json_get(graph, "edges")), 1);

    AUTO_BUF struct buf drawn = {0};
    JSON_EACH (node, json_get(graph, "objects"))
        JSON_EACH (stroke, json_get(node, "_ldraw_"))
            if (json_text(stroke, "text"))
                buf_join(&drawn, "\n", json_text(stroke, "text"));
    expect_contains(drawn.data,
                    "NEVER\n\"]; x -> y [a=\"\\N\\\nMUST (off)\n<b>&lt; `a` %%\n日本語");
}
