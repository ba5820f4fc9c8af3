#include "tests/support/hud.h"

Test(open_panel, views_open_over_the_stage_by_the_names_of_their_commands)
{
    static const char *const views[][2] = {{"monitor", "Monitor"},
                                           {"history", "History"},
                                           {"review", "Unsaved changes"},
                                           {"compare", "Compare"}};
    AUTO_BOX struct sandbox *box = sandbox_open();
    for (size_t i = 0; i < COUNT(views); i++)
        expect_ok(levi_piped(box,
                             sandbox_format(box,
                                            "{type: automation, name: a%zu, runtime: client, "
                                            "trigger: {type: marker, props: {kind: go}}, "
                                            "actions: [{type: open-panel, props: {panel: %s}}]}",
                                            i, views[i][0]),
                             "import", "--trust", "-"));
    AUTO_HUD struct hud *hud = hud_start(box, 120, 40);
    press(hud, "alt+0");
    expect_text(hud, "✓ armed");
    /* This tab's stage has focus, and no document. */
    press(hud, "alt+9");
    for (size_t i = 0; i < COUNT(views); i++) {
        levi_ok(box, "call", "--yes", "automation.fire",
                sandbox_format(box, "{\"name\": \"a%zu\"}", i));
        expect_text(hud, views[i][1]);
    }
}
