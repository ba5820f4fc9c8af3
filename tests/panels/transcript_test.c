#include "tests/panels/talk.h"

static void expect_once(struct hud *hud, const char *text)
{
    expect_text(hud, text);
    expect_lacks(strstr(hud_screen(hud), text) + 1, text);
}

Test(hud_transcript, resizing_in_mid_stream_leaves_every_line_once)
{
    AT_THE_DESK;
    int chat = mock_say_paused(box->mock, numbered(box, 1, 4), numbered(box, 5, 8));
    press(hud, "alt+z");
    submit(hud, "Count.");
    expect_text(hud, "line 4.");
    resize(hud, 60, 16);
    expect_text(hud, "line 4.");
    resize(hud, 100, 40);
    mock_release(box->mock, chat);
    expect_text(hud, "revision 1");
    for (int i = 1; i <= 8; i++)
        expect_once(hud, sandbox_format(box, "line %d.", i));
}

Test(hud_transcript, page_up_stays_put_and_a_flood_shows_its_last_line)
{
    AT_THE_DESK;
    int chat = mock_say_paused(box->mock, numbered(box, 1, 60), numbered(box, 61, 5000));
    press(hud, "alt+z");
    submit(hud, "Count.");
    expect_text(hud, "line 60.");
    press(hud, "pageup");
    expect_no_text(hud, "line 60.");
    int row = cell_at(hud, "line 35.").row;
    mock_release(box->mock, chat);
    expect_text(hud, "12 in");
    cr_assert_eq(cell_at(hud, "line 35.").row, row);
    press(hud, "ctrl+end");
    expect_text(hud, "line 5000.");
}

Test(hud_transcript, a_long_code_line_that_starts_with_tabs_is_drawn_once)
{
    AT_THE_DESK;
    int chat = mock_say_paused(box->mock, sandbox_format(box, "```c\n\t\tbegin(%0150d", 0),
                               ", finish);\n```\n");
    submit(hud, "Code.");
    expect_text(hud, "begin(");
    mock_release(box->mock, chat);
    expect_text(hud, "12 in");
    expect_once(hud, "begin(");
    expect_once(hud, "finish");
}

Test(hud_transcript, typing_and_other_panels_stay_live_during_a_reply)
{
    AT_THE_DESK;
    int chat = stall(box, hud, "One.");
    type(hud, "half a thought");
    add_to_prompt(hud, " Rhyme.");
    expect_text(hud, "Answer in haiku. Rhyme.");
    mock_release(box->mock, chat);
    expect_text(hud, "and done.");
    expect_text(hud, "› half a thought");
}

Test(hud_transcript, reasoning_and_long_messages_fold)
{
    AT_THE_DESK;
    mock_queue(
        box->mock,
        (struct mock_reply){
            200, "Content-Type: text/event-stream\r\n",
            "data: {\"choices\":[{\"delta\":{\"reasoning_content\":\"Pondering.\"}}]}\n\n"
            "data: "
            "{\"choices\":[{\"delta\":{\"content\":\"Plum.\"},\"finish_reason\":\"stop\"}]}\n\n"
            "data: [DONE]\n\n"});
    paste(hud, numbered(box, 1, 25));
    press(hud, "alt+z enter");
    expect_text(hud, "▸ thought");
    expect_text(hud, "in all, folded");
    expect_no_text(hud, "Pondering.");
    expect_no_text(hud, "line 9.");
    press(hud, "ctrl+t enter");
    expect_text(hud, "Pondering.");
    press(hud, "k enter");
    expect_text(hud, "line 9.");
}

Test(hud_transcript, code_is_copied_and_saved_but_not_in_place_of_a_later_reply)
{
    AT_THE_DESK;
    exchange(box, hud, "Code.", "Here:\n\n```sh\nls -l\n```\n");
    press(hud, "alt+c");
    expect_bytes(hud, "\033]52;c;bHMgLWw");
    expect_text(hud, "does not say whether");
    press(hud, "alt+s");
    submit(hud, "code.sh");
    expect_text(hud, "Wrote code.sh");
    cr_assert(text_starts(sandbox_read(box, "code.sh"), "ls -l"));
    exchange(box, hud, "More.", "Quince.");
    press(hud, "alt+s");
    submit(hud, "reply.md");
    expect_text(hud, "Wrote reply.md");
    expect_same(sandbox_read(box, "reply.md"), "Quince.");
}

Test(hud_transcript, a_tool_call_folds)
{
    AT_THE_DESK;
    mock_call(box->mock, "list_personas", "{}");
    mock_say(box->mock, "Several.");
    press(hud, "alt+z");
    submit(hud, "Who is here?");
    expect_text(hud, "Several.");
    expect_text(hud, "list_personas");
    expect_no_text(hud, "name: bob");
    press(hud, "ctrl+t k enter");
    expect_text(hud, "name: bob");
    press(hud, "enter");
    expect_no_text(hud, "name: bob");
}

Test(hud_transcript, cost_shows_for_each_reply_and_for_the_conversation)
{
    AUTO_BOX struct sandbox *box = desk_open();
    desk_import(
        box,
        sandbox_format(box,
                       "{type: provider, name: dear, kind: compatible, base_url: '%s', model: mock,"
                       " price_input: 1000, price_output: 10000}",
                       mock_url(box->mock)));
    AUTO_HUD struct hud *hud = desk_hud(box);
    exchange(box, hud, "A fruit?", "Plum.");
    exchange(box, hud, "A tree?", "Oak.");
    expect_text(hud, "12 in · 3 out · $0.042");
    expect_text(hud, "24 in · 6 out · $0.084");
}

Test(hud_transcript, a_call_says_briefly_how_it_went)
{
    AUTO_BOX struct sandbox *box = desk_open();
    sandbox_write(box, "app/notes", "one\ntwo\n");
    desk_import(
        box,
        sandbox_format(box, "{type: project, name: app, kind: local, path: '%s/app', shell: true}",
                       box->home));
    mock_call(box->mock, "read_file", "{\"path\":\"notes\"}", "run_shell",
              "{\"command\":\"exit 3\"}");
    mock_say(box->mock, "Looked.");
    levi_ok(box, "run", "app", "Look", "--yes", "--allow", "unconfined");
    AUTO_HUD struct hud *hud = desk_hud(box);
    press(hud, "f8 enter");
    expect_text(hud, "✓ read_file notes  2 lines");
    expect_text(hud, "✗ run_shell exit 3");
    type(hud, "/read_fi");
    press(hud, "tab");
    expect_text(hud, "/read_file {");
}

Test(hud_transcript, a_very_long_reply_is_found_and_keeps_its_place_across_a_resize)
{
    AUTO_BOX struct sandbox *box = desk_open();
    const char *reply = sandbox_format(box, "%sA needle.\n\n%s", numbered(box, 1, 20000),
                                       numbered(box, 20001, 21000));
    desk_import(box, "{type: persona, name: parrot, provider: echo}");
    expect_ok(levi_piped(box, reply, "ask", "-p", "parrot"));
    AUTO_HUD struct hud *hud = desk_hud(box);
    press(hud, "f8 enter");
    expect_text(hud, "line 21000.");
    press(hud, "f8 /");
    type(hud, "needle");
    expect_text(hud, "2 hits");
    press(hud, "enter");
    expect_text(hud, "line 20002.");
    resize(hud, 100, 30);
    press(hud, "pageup");
    expect_text(hud, "line 20000.");
}
