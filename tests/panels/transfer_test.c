#include "tests/panels/desk.h"

#define ADA(prompt) "type: persona\nname: ada\nprompt: " prompt "\n"

static void preview(struct hud *hud, const char *path)
{
    press(hud, "f2 <");
    expect_text(hud, "A file, or a folder");
    submit(hud, path);
}

/* Ada as read from ada.yaml, and changed since. */
static struct sandbox *with_ada_from_a_file(void)
{
    struct sandbox *box = sandbox_open();
    sandbox_write(box, "ada.yaml", ADA("One."));
    levi_ok(box, "import", "ada.yaml");
    expect_ok(levi_piped(box, ADA("Two."), "import", "--replace", "-"));
    return box;
}

Test(transfer, the_preview_writes_nothing_and_replaces_only_when_told)
{
    AUTO_BOX struct sandbox *box = desk_open();
    sandbox_write(box, "d/ada.yaml", ADA("Answer in odes."));
    sandbox_write(box, "d/bad.yaml", "type: persona\nname: [\n");
    sandbox_write(box, "d/cy.yaml", "{type: persona, name: cy}");
    AUTO_HUD struct hud *hud = desk_hud(box);

    preview(hud, "d");
    expect_text(hud, "1 to import · 2 refused");
    press(hud, "down down");
    expect_text(hud, "press o");
    press(hud, "o");
    expect_text(hud, "2 to import, replacing · 1 refused");
    expect_text(hud, "d/ada.yaml, as yaml");
    expect_lacks(levi_ok(box, "list", "personas"), "cy");
    press(hud, "enter");

    expect_text(hud, "Imported 2 documents");
    expect_contains(saved(box, "persona", "ada"), "odes");
}

Test(transfer, a_file_that_changes_after_its_preview_is_shown_again)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    sandbox_write(box, "ada.yaml", ADA("Shown."));
    AUTO_HUD struct hud *hud = hud_start(box, 80, 24);
    preview(hud, "ada.yaml");
    expect_text(hud, "Shown.");

    sandbox_write(box, "ada.yaml", ADA("Swapped."));
    press(hud, "enter");

    expect_text(hud, "Swapped.");
    expect_lacks(levi_ok(box, "list", "personas"), "ada");
}

Test(transfer, one_key_writes_back_to_the_imported_file_after_a_diff)
{
    AUTO_BOX struct sandbox *box = with_ada_from_a_file();
    levi_ok(box, "export", "persona", "ada", "-o", "copy.yaml");
    AUTO_HUD struct hud *hud = desk_hud(box);

    press(hud, "f2 >");
    expect_text(hud, "+ prompt: Two.");
    expect_same(sandbox_read(box, "ada.yaml"), ADA("One."));
    choose(hud, "y", "Write it");

    expect_text(hud, "Wrote ada.yaml");
    expect_contains(sandbox_read(box, "ada.yaml"), "Two.");
}

Test(transfer, an_edit_made_during_the_question_is_kept_and_then_warned_of)
{
    AUTO_BOX struct sandbox *box = with_ada_from_a_file();
    AUTO_HUD struct hud *hud = desk_hud(box);
    press(hud, "f2 >");
    expect_text(hud, "+ prompt: Two.");

    sandbox_write(box, "ada.yaml", ADA("Mine."));
    choose(hud, "y", "Write it");

    expect_text(hud, "Not written");
    expect_same(sandbox_read(box, "ada.yaml"), ADA("Mine."));
    press(hud, ">");
    expect_text(hud, "changes that we have not read");
}

Test(transfer, export_asks_for_a_format_and_a_file_and_warns_of_a_dropped_restriction)
{
    AUTO_BOX struct sandbox *box = desk_open();
    desk_deny(box, "time.now");
    AUTO_HUD struct hud *hud = desk_hud(box);

    press(hud, "f2 |");
    expect_text(hud, "Export as");
    submit(hud, "character-card");
    expect_text(hud, "Export to");
    press(hud, "ctrl+u");
    submit(hud, "out/ada.json");
    expect_text(hud, "cannot hold its tool restrictions");
    choose(hud, "y", "Write it anyway");

    expect_text(hud, "Wrote ada.json");
    expect_contains(sandbox_read(box, "out/ada.json"), "Answer in haiku.");
}

Test(transfer, a_skill_comes_in_and_goes_back_with_its_files)
{
    AUTO_BOX struct sandbox *box = desk_open();
    sandbox_write(box, "pdf/SKILL.md", "---\ndescription: Reads PDFs.\n---\nRead.\n");
    sandbox_write(box, "pdf/forms.md", "One.");
    AUTO_HUD struct hud *hud = desk_hud(box);
    preview(hud, "pdf");
    expect_text(hud, "forms.md");
    press(hud, "enter");
    expect_text(hud, "Imported 1 document");

    expect_ok(levi_piped(box,
                         "{type: skill, name: pdf, description: Changed., files: [{path: forms.md, "
                         "text: Two.}]}",
                         "import", "--replace", "-"));
    expect_text(hud, "Changed.");
    press(hud, ">");
    expect_text(hud, "forms.md is replaced");
    choose(hud, "y", "Write it");
    expect_text(hud, "Wrote SKILL.md");
    expect_same(sandbox_read(box, "pdf/forms.md"), "Two.");
}

Test(transfer, the_preview_of_a_server_has_no_credential)
{
    AUTO_BOX struct sandbox *box = desk_open();
    sandbox_write(box, "mcp.json",
                  "{\"db\": {\"command\": \"run\", \"env\": {\"DB_TOKEN\": \"hunter2\"}}}");
    AUTO_HUD struct hud *hud = desk_hud(box);
    preview(hud, "mcp.json");
    expect_text(hud, "DB_TOKEN: ");
    expect_text(hud, "inert");
    expect_no_text(hud, "hunter2");
    press(hud, "enter");
    expect_text(hud, "1 is inert until approved: Ctrl+P");
}
