/* Giving a persona tools and skills, and the screens that list hundreds of them. */
#include "tests/panels/talk.h"
#include "tests/support/stub_mcp.h"

#define MEMO                                                                                       \
    "{type: skill, name: memo, description: Writing memos., body: Be short.,"                      \
    " files: [{path: notes/style.md, text: Plain.}]}"

static void tick(struct hud *hud, const char *name)
{
    press(hud, "/");
    submit(hud, name);
    press(hud, "esc");
}

static void import_jobs(struct sandbox *box, int count)
{
    AUTO_BUF struct buf yaml = {0};
    AUTO_BUF struct buf names = {0};
    for (int i = 0; i < count; i++) {
        buf_format(&yaml,
                   "{type: functioncall, name: job_%03d, description: Job number %d.,"
                   " executor: {kind: adapter, ref: time.now}}\n---\n",
                   i, i);
        buf_format(&names, "job_%03d, ", i);
    }
    buf_format(&yaml,
               "{type: toolbank, name: farm, tools: [%s]}\n---\n"
               "{type: persona, name: farmer, toolbanks: [farm]}",
               names.data);
    desk_import(box, yaml.data);
}

Test(binding, dials_give_a_tool_a_whole_service_and_a_skill)
{
    AUTO_BOX struct sandbox *box = desk_open();
    desk_import(box, MEMO);
    stub_on_stdio(box, "modern", "");
    AUTO_HUD struct hud *hud = desk_hud(box);
    press(hud, "f2 f");
    tick(hud, "math.eval");
    tick(hud, "stub.*");
    expect_text(hud, "▸ [✓] stub.*");
    press(hud, "v");
    expect_text(hud, "[✓] stub.*");
    expect_no_text(hud, "[ ] ");
    press(hud, "S");
    expect_text(hud, "Writing memos.");
    press(hud, "space");
    save_once(hud, box, "ada");
    AUTO_JSON cJSON *body = json_parse(levi_ok(box, "show", "persona", "ada", "--json"), NULL);
    expect_json(json_get(body, "functioncalls"), "[\"math.eval\", \"stub.*\"]");
    expect_json(json_get(body, "skills"), "[\"memo\"]");
    cr_assert_eq(stub_count(box, "started"), 0);
}

Test(binding, a_wide_checklist_has_its_details_in_a_column)
{
    AUTO_BOX struct sandbox *box = desk_open();
    desk_import(box, MEMO "\n---\n{type: skill, name: minutes, description: Notes., body: List.}");
    AUTO_HUD struct hud *hud = hud_start(box, 160, 48, "--persona", "ada");
    press(hud, "f2 S");
    cr_assert_eq(cell_at(hud, "Writing memos.").column, cell_at(hud, "Notes.").column);
}

Test(binding, a_form_is_flush_with_the_dials_that_it_covers)
{
    AUTO_BOX struct sandbox *box = desk_open();
    AUTO_HUD struct hud *hud = hud_start(box, 160, 48, "--persona", "ada");
    int column = cell_at(hud, "Dials").column;
    press(hud, "f2 s");
    cr_assert_eq(cell_at(hud, "Sampling").column, column);
}

Test(binding, a_tool_under_its_services_wildcard_is_ticked_by_that)
{
    AUTO_BOX struct sandbox *box = desk_open();
    stub_on_stdio(box, "modern", "routine: [echo]");
    levi_ok(box, "call", "stub.echo", "{\"text\": \"hello\"}");
    desk_import(box, "{type: persona, name: ada, functioncalls: [stub.*]}");
    AUTO_HUD struct hud *hud = desk_hud(box);
    press(hud, "f2 f /");
    submit(hud, "stub.echo");
    expect_text(hud, "[✓] stub.echo");
    expect_text(hud, "stub.* covers this one");
    expect_no_text(hud, "1 draft");
}

Test(binding, hundreds_of_tools_are_grouped_and_counted)
{
    AUTO_BOX struct sandbox *box = desk_open();
    import_jobs(box, 500);
    AUTO_HUD struct hud *hud = hud_start(box, 160, 48, "--persona", "farmer");
    expect_text(hud, "Functioncalls (500)");
    expect_no_text(hud, "… tools");
    press(hud, "f2 f right");
    expect_text(hud, "▸ [ ] time.now");
    press(hud, "up");
    expect_text(hud, "▸ [ ] job_499");
    press(hud, "left");
    expect_text(hud, "▸ [ ] job_000");
    press(hud, "esc");
    pick_persona(hud, "bob");
    press(hud, "f5");
    press(hud, "end");
    expect_text(hud, "500 tools that it was not given");

    const char *all = levi_ok(box, "call", "--persona", "ada", "list_catalogs");
    expect_contains(all, "\"Functioncalls\": 460");
    expect_lacks(all, "job_499");
    expect_contains(
        levi_ok(box, "call", "--persona", "ada", "list_catalogs", "{\"query\": \"NUMBER 499\"}"),
        "job_499");
    expect_contains(levi_ok(box, "call", "--page", "functioncall", "list_functioncalls"),
                    "\"more_found_by_query\": 400");
}

Test(binding, a_skills_body_and_files_are_edited_across_the_stage)
{
    AUTO_BOX struct sandbox *box = desk_open();
    desk_import(box, MEMO);
    AUTO_HUD struct hud *hud = hud_start(box, 60, 16, "--persona", "ada");
    press(hud, "alt+4 enter down down enter enter");
    type(hud, "Sign it.");
    press(hud, "esc down enter enter");
    type(hud, " Always.");
    press(hud, "esc n");
    submit(hud, "../outside");
    expect_text(hud, "✗");
    press(hud, "ctrl+u");
    submit(hud, "bin/run");
    type(hud, "date");
    press(hud, "esc down m r ctrl+u");
    submit(hud, "bin/now");
    save_once(hud, box, "memo");
    AUTO_JSON cJSON *body = json_parse(levi_ok(box, "show", "skill", "memo", "--json"), NULL);
    expect_same(json_text(body, "body"), "Be short.\nSign it.");
    const cJSON *files = json_get(body, "files");
    expect_same(json_text(json_find_by(files, "path", "notes/style.md"), "text"), "Plain. Always.");
    expect_json(json_find_by(files, "path", "bin/now"),
                "{\"path\": \"bin/now\", \"text\": \"date\", \"executable\": true}");
    press(hud, "x");
    expect_no_text(hud, "bin/now");
}

Test(binding, calls_side_by_side_show_which_has_ended_and_which_was_cancelled)
{
    AT_THE_DESK;
    mock_call(box->mock, "time_wait", LONG_WAIT, "time_wait", "{\"seconds\": 0}", "list_personas",
              "{}");
    submit(hud, "Wait.");
    expect_text(hud, "300}  running…");
    expect_text(hud, "Waited 0 s.");
    expect_text(hud, "list_personas  waits its turn");
    press(hud, "ctrl+c");
    expect_text(hud, "300}  cancelled");
    expect_text(hud, "list_personas  cancelled");
    expect_text(hud, "Waited 0 s.");
}

Test(binding, each_catalogue_offers_its_own_tools_and_no_others)
{
    AT_THE_DESK;
    static const char *const saves[] = {"save_functioncall", "save_skill", "save_service",
                                        "save_toolbank", "save_provider"};
    for (size_t tab = 0; tab < COUNT(saves); tab++) {
        press(hud, sandbox_format(box, "alt+%zu f4", tab + 3));
        exchange(box, hud, "What can you do?", "This.");
        for (size_t i = 0; i < COUNT(saves); i++)
            cr_assert_eq(mock_offered(mock_chat(box->mock, (int)tab + 1), saves[i]), i == tab);
    }
}

Test(binding, a_short_rail_shows_that_there_are_more_tabs)
{
    AUTO_BOX struct sandbox *box = desk_open();
    AUTO_HUD struct hud *hud = hud_start(box, 80, 10, "--persona", "ada");
    press(hud, "alt+1");
    expect_text(hud, "\n↓");
    press(hud, "alt+7");
    expect_text(hud, "▌7 Providers");
    expect_text(hud, "\n↑");
}
