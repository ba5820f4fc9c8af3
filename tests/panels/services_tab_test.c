#include "tests/panels/talk.h"
#include "tests/support/stub_mcp.h"

static struct hud *open_services(struct sandbox *box)
{
    struct hud *hud = desk_hud(box);
    press(hud, "alt+5");
    return hud;
}

Test(services_tab, nothing_starts_until_a_check_and_then_tools_are_marked_routine)
{
    AUTO_BOX struct sandbox *box = desk_open();
    stub_on_stdio(box, "modern", "");
    AUTO_HUD struct hud *hud = open_services(box);
    expect_text(hud, "It starts on first need");
    press(hud, "T");
    expect_text(hud, "Its tools are not known");
    press(hud, "f5");
    press(hud, "alt+3 alt+5 T");
    expect_text(hud, "Routine tools");
    cr_assert_eq(stub_count(box, "started"), 0);
    press(hud, "t");
    expect_text(hud, "[ ] echo");
    press(hud, "/");
    submit(hud, "echo");
    press(hud, "esc esc");
    expect_text(hud, "1 routine");
    save_once(hud, box, "stub");
    expect_contains(saved(box, "service", "stub"), "routine: [echo]");
    press(hud, "t");
    for (int64_t since = 0; stub_count(box, "started") < 2;)
        cr_assert(check_patient(&since), "it was not restarted");
}

Test(services_tab, its_tools_are_tested_on_the_tools_tab_with_their_progress)
{
    AUTO_BOX struct sandbox *box = desk_open();
    stub_on_stdio(box, "modern", "routine: ['*']");
    AUTO_HUD struct hud *hud = open_services(box);
    press(hud, "t");
    expect_text(hud, "✓ ready");
    press(hud, "alt+3 /");
    submit(hud, "stub.hang");
    expect_text(hud, "from stub");
    press(hud, "t enter");
    expect_text(hud, "digging");
    press(hud, "ctrl+c");
    expect_text(hud, "✗ cancelled");
    stub_expect(box, "notifications/cancelled");
}

Test(services_tab, a_new_one_is_a_command_or_an_address_and_a_failure_says_why)
{
    AUTO_BOX struct sandbox *box = desk_open();
    AUTO_HUD struct hud *hud = open_services(box);
    press(hud, "n");
    submit(hud, "./absent 'two words");
    expect_text(hud, "is left open");
    submit(hud, "'");
    submit(hud, "files");
    press(hud, "t");
    expect_text(hud, "✗ Failed: cannot run ./absent");
    press(hud, "enter down down down enter");
    type(hud, "TOKEN: ${FILES_TOKEN}");
    press(hud, "esc ctrl+s");
    expect_revision(box, "files", 1);
    expect_contains(saved(box, "service", "files"), "two words");
    expect_contains(saved(box, "service", "files"), "${FILES_TOKEN}");
    press(hud, "down enter");
    submit(hud, mock_url(box->mock));
    save_once(hud, box, "files");
    expect_contains(saved(box, "service", "files"), mock_url(box->mock));
    expect_lacks(saved(box, "service", "files"), "absent");
    cr_assert_eq(mock_requests(box->mock, NULL), 0);
}

Test(services_tab, a_small_screen_still_says_why)
{
    AUTO_BOX struct sandbox *box = desk_open();
    desk_import(box, "{type: service, name: files, command: [./absent]}");
    AUTO_HUD struct hud *hud = hud_start(box, 60, 16, "--persona", "ada");
    press(hud, "alt+5 t");
    expect_text(hud, "✗ Failed: cannot run ./absent");
}

Test(services_tab, it_is_retired_and_restored)
{
    AUTO_BOX struct sandbox *box = desk_open();
    stub_on_stdio(box, "modern", "");
    AUTO_HUD struct hud *hud = open_services(box);
    press(hud, "z t");
    expect_text(hud, "It is retired");
    save_once(hud, box, "stub");
    expect_contains(saved(box, "service", "stub"), "retired: true");
    cr_assert_eq(stub_count(box, "started"), 0);
    press(hud, "z t");
    expect_text(hud, "✓ ready");
}

Test(services_tab, an_import_is_not_started_until_it_is_approved)
{
    AUTO_BOX struct sandbox *box = desk_open();
    expect_ok(levi_piped(box, "{type: service, name: files, command: [./absent]}", "import", "-"));
    AUTO_HUD struct hud *hud = open_services(box);
    press(hud, "t");
    expect_text(hud, "is not contacted");
    press(hud, "A");
    choose(hud, "y", "Approve");
    press(hud, "t");
    expect_text(hud, "✗ failed");
}

Test(services_tab, what_an_agent_drafted_does_not_start)
{
    AUTO_BOX struct sandbox *box = desk_open();
    stub_on_stdio(box, "modern", "routine: [echo]");
    AUTO_HUD struct hud *hud = open_services(box);
    mock_call(box->mock, "set_service_field",
              "{\"field\": \"command\", \"value\": [\"touch\", \"ran\"]}");
    mock_say(box->mock, "Drafted.");
    press(hud, "f4");
    submit(hud, "Change it.");
    expect_text(hud, "Drafted.");
    submit(hud, "/stub.echo {\"text\": \"hello\"}");
    stub_expect(box, "hello");
    press(hud, "alt+5 t");
    expect_text(hud, "with =  ");
    cr_assert_null(sandbox_read(box, "ran"));
}
