#include "tests/capabilities/skilled.h"

#define IN_THE_TAB(names)                                                                          \
    AUTO_BOX struct sandbox *box = skilled_open();                                                 \
    skilled_bind(box, names);                                                                      \
    sandbox_set(box, "EDITOR", sandbox_script(box, "edit", "echo Then rest. >> \"$1\""));          \
    AUTO_HUD struct hud *hud = desk_hud(box);                                                      \
    press(hud, "alt+4")

#define compiled(box) levi_ok(box, "compile", "persona", "ada")

static void pick(struct hud *hud, const char *name)
{
    press(hud, "/");
    submit(hud, name);
}

static void trust(struct hud *hud)
{
    press(hud, "A");
    expect_text(hud, "deploy: When to ship.");
    choose(hud, "y", "Trust it");
    expect_text(hud, "now load");
}

Test(hud_skills, a_row_shows_its_layer_cost_files_and_users)
{
    IN_THE_TAB("memo, deploy");
    expect_text(hud, "tok listed");
    expect_text(hud, "used by ada");
    pick(hud, "deploy");
    expect_text(hud, "! trust");
    expect_text(hud, "from .agents/skills/deploy");
    expect_text(hud, "1: steps.md");
    trust(hud);
    expect_no_text(hud, "! trust");
    expect_contains(compiled(box), "- deploy");
    press(hud, "A");
    choose(hud, "y", "Stop trusting it");
    expect_text(hud, "! trust");
}

Test(hud_skills, an_override_keeps_the_files_and_can_be_deleted_while_in_use)
{
    IN_THE_TAB("levi-time, memo");
    pick(hud, "levi-time");
    press(hud, "o");
    expect_text(hud, "Overrides the built-in");
    press(hud, "ctrl+s");
    expect_revision(box, "levi-time", 1);
    const struct program *shown = levi(box, "show", "skill", "levi-time");
    expect_contains(shown->out, "references/time_now.json");
    expect_same(shown->err, "");
    press(hud, "x");
    choose(hud, "y", "Delete it");
    expect_text(hud, "Deleted skill");
    expect_contains(compiled(box), "- levi-time");
    press(hud, "esc");
    pick(hud, "memo");
    press(hud, "x");
    choose(hud, "y", "Delete it");
    expect_wrapped(hud, "is used by persona \"ada\"");
}

Test(hud_skills, any_layer_is_switched_off_and_on)
{
    IN_THE_TAB("levi-time, memo, deploy");
    trust(hud);
    static const char *const names[] = {"levi-time", "memo", "deploy"};
    for (size_t i = 0; i < COUNT(names); i++) {
        pick(hud, names[i]);
        press(hud, "z");
        expect_text(hud, sandbox_format(box, "\"%s\" is off", names[i]));
        expect_lacks(compiled(box), sandbox_format(box, "- %s", names[i]));
        press(hud, "z");
        expect_text(hud, sandbox_format(box, "\"%s\" is on", names[i]));
        expect_contains(compiled(box), sandbox_format(box, "- %s", names[i]));
        press(hud, "esc");
    }
    expect_rows(box, "SELECT name FROM documents WHERE type = 'skill' ORDER BY 1", "memo\nspare");
}

Test(hud_skills, a_projects_skill_is_edited_in_place_or_copied)
{
    IN_THE_TAB("deploy");
    trust(hud);
    pick(hud, "deploy");
    press(hud, "enter");
    expect_wrapped(hud, "A copy of yours would load only in other folders.");
    choose(hud, "e", "Edit its SKILL.md");
    expect_text(hud, "Wrote ");
    expect_contains(sandbox_read(box, DEPLOY "/SKILL.md"), "How to ship.\nThen rest.\n");
    expect_text(hud, "Then rest.");
    press(hud, "o");
    choose(hud, "c", "Copy it");
    expect_text(hud, "Hidden here");
    press(hud, "ctrl+s");
    expect_wrapped(hud, "is the one that loads here");
    expect_contains(expect_ok(sandbox_shell(box, "cd / && levi show skill deploy")), "Tag first.");
}

Test(hud_skills, the_next_request_has_the_folder_as_it_is_then)
{
    AUTO_BOX struct sandbox *box = skilled_open();
    skilled_bind(box, "deploy");
    levi_ok(box, "trust", "--yes");
    AUTO_HUD struct hud *hud = desk_hud(box);
    skilled_write(box, DEPLOY, "deploy", "ship sooner");
    mock_say(box->mock, "One.");
    submit(hud, "Go");
    expect_text(hud, "One.");
    expect_order(mock_system(mock_chat(box->mock, 1)), "When to ship sooner.", "# Open panel");
    levi_ok(box, "trust", "--revoke");
    mock_say(box->mock, "Two.");
    submit(hud, "Again");
    expect_text(hud, "Two.");
    expect_lacks(mock_system(mock_chat(box->mock, 2)), "# Skills");
    press(hud, "f6 h h");
    expect_text(hud, "skill deploy project");
}

Test(hud_skills, a_skill_that_waits_for_trust_is_mentioned_at_the_start)
{
    AUTO_BOX struct sandbox *box = skilled_open();
    skilled_bind(box, "deploy");
    AUTO_HUD struct hud *hud = desk_hud(box);
    expect_wrapped(hud, "own skill \"deploy\", which loads only after: levi trust");
}

Test(hud_skills, the_composer_tries_a_drafted_skill)
{
    IN_THE_TAB("memo");
    press(hud, "enter down down enter ctrl+end");
    type(hud, " Then stop.");
    expect_text(hud, "Then stop.");
    press(hud, "f4");
    mock_call(box->mock, "load_skill", "{\"name\": \"memo\"}");
    mock_say(box->mock, "Done.");
    submit(hud, "Go");
    expect_contains(tool_result(box, 2), "Lead with the ask. Then stop.");
    expect_lacks(saved(box, "skill", "memo"), "Then stop.");
    expect_text(hud, "trying draft");
}
