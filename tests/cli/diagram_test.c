#include "tests/panels/desk.h"
#include "tests/support/awkward.h"

static const char *draw(struct sandbox *box, const char *format)
{
    desk_import(box, AWKWARD_MAP);
    const char *diagram = levi_ok(box, "export", "map", "odd", "--as", format);
    expect_lacks(diagram, "\033");
    return diagram;
}

Test(diagram, mermaid_keeps_text_as_text)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    const char *diagram = draw(box, "mermaid");
    expect_contains(diagram,
                    "flowchart LR\n"
                    "  r1[\"NEVER<br/>#34;]; x -#62; y [a=#34;#92;N#92;\"]:::never\n"
                    "  r2[\"MUST (off)<br/>#60;b#62;#38;lt; #96;a#96; #37;#37;<br/>日本語");
    expect_contains(diagram, "\n  r1 -.->|overrides| r2\n");
}

Test(diagram, dot_keeps_text_as_text)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    const char *diagram = draw(box, "dot");
    expect_contains(diagram, "r1 [label=\"NEVER\\n\\\"]; x -> y [a=\\\"\\\\N\\\\\", color=");
    expect_contains(diagram, "r2 [label=\"MUST (off)\\n<b>&amp;lt; `a` %%\\n日本語");
    expect_contains(diagram, "\n  r1 -> r2 [label=\"overrides\", style=dashed];\n}\n");
}

Test(diagram, only_a_map_is_drawn_and_no_other_file_is_overwritten)
{
    AUTO_BOX struct sandbox *box = desk_open();
    expect_failure(levi(box, "export", "persona", "ada", "--as", "dot"), 2, "choose from yaml");
    sandbox_write(box, "map.dot", "mine");
    expect_failure(levi(box, "export", "map", "house", "--as", "dot", "-o", "map.dot"), 1,
                   "--force");
    expect_same(sandbox_read(box, "map.dot"), "mine");
    levi_ok(box, "export", "map", "house", "--as", "dot", "-o", "map.dot", "--force");
    expect_contains(sandbox_read(box, "map.dot"), "digraph \"house\" {");
}
