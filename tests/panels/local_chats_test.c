#include "tests/support/chats.h"
#include "tests/support/hud.h"

static struct hud *open_tab(struct sandbox *box)
{
    struct hud *hud = hud_start(box, 80, 24);
    press(hud, "alt+1 alt+pageup");
    return hud;
}

Test(local_chats_tab, says_where_it_looked)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    AUTO_HUD struct hud *hud = open_tab(box);
    expect_text(hud, "have left no chats here");
    press(hud, "enter");
    expect_text(hud, "There is no chat here");
    sandbox_write(box, CODEX_FILE, CODEX_CHAT);
    press(hud, "R");
    expect_text(hud, "Run the tests.");
    expect_text(hud, "Codex · /src/parser");
}

Test(local_chats_tab, folds_calls_hides_boilerplate_and_counts_bad_lines)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    sandbox_write(box, CLAUDE_FILE("one"), CLAUDE_CHAT CLAUDE_ASKS("\\u001b[2Jx") "{\"type\":\"us");
    AUTO_HUD struct hud *hud = open_tab(box);
    expect_text(hud, "Why does the lexer fail?");
    press(hud, "enter");
    expect_text(hud, "claude  The café has");
    expect_text(hud, "▸ Read  file_path: token.c");
    expect_text(hud, "[2Jx");
    expect_text(hud, "1 unknown or half-written line skipped");
    expect_no_text(hud, "zebra");
    expect_no_text(hud, "Mind the gap");
    press(hud, "space");
    expect_text(hud, "int zebra;");
    press(hud, "i g");
    expect_text(hud, "Mind the gap");
    press(hud, "esc");
    expect_text(hud, "1 chat");
}

Test(local_chats_tab, opens_at_the_hit_and_goes_to_the_next)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    AUTO_BUF struct buf file = {0};
    AUTO_BUF struct buf rows = {0};
    for (int i = 0; i < 20000; i++)
        buf_format(&rows, "%s %d\\n", i == 15000 ? "second needle" : "row", i);
    for (int i = 0; i < 400; i++)
        buf_format(&file, CLAUDE_SAYS("%s %d."), i == 200 ? "First Needle" : "Reply", i);
    buf_format(&file, CLAUDE_ASKS("%s") CLAUDE_SAYS("The end."), rows.data);
    sandbox_write(box, CLAUDE_FILE("one"), file.data);
    sandbox_write(box, CODEX_FILE, CODEX_CHAT);
    AUTO_HUD struct hud *hud = open_tab(box);
    expect_text(hud, "2 chats");
    type(hud, "/needle");
    expect_text(hud, "First Needle 200.");
    expect_no_text(hud, "Run the tests.");
    press(hud, "enter");
    expect_text(hud, "Reply 201.");
    cr_assert(cell_at(hud, "Needle").reverse);
    press(hud, "}");
    expect_text(hud, "second needle 15000");
    expect_text(hud, "hit 2/2");
    press(hud, "G");
    expect_text(hud, "The end.");
    expect_text(hud, "bytes left out]");
    press(hud, "g pagedown pageup");
    expect_text(hud, "Reply 0.");
    press(hud, "esc");
    expect_text(hud, "/ needle");
    press(hud, "esc");
    expect_text(hud, "2 chats");
}

Test(local_chats_tab, a_long_search_can_be_stopped_or_left)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    sandbox_write(box, CLAUDE_FILE("one"), CLAUDE_CHAT);
    expect_ok(sandbox_shell(box, "dd if=/dev/null bs=1048576 seek=500000 of=" CLAUDE_FILE("one")));
    AUTO_HUD struct hud *hud = open_tab(box);
    expect_text(hud, "Why does the lexer fail?");
    press(hud, "enter");
    expect_text(hud, "Reading…");
    press(hud, "esc");
    expect_no_text(hud, "Reading…");
    type(hud, "/absent");
    expect_text(hud, "0 chats · reading");
    press(hud, "ctrl+c");
    expect_text(hud, "stopped at");
    type(hud, "ly");
    expect_text(hud, "0 chats · reading");
    press(hud, "alt+1");
    expect_text(hud, "guide");
}

Test(local_chats_tab, leaves_the_files_alone_and_gives_nothing_to_store_or_model)
{
    static const char facts[] = "find .claude .codex -exec ls -ldi {} + -type f -exec cksum {} +";
    AUTO_BOX struct sandbox *box = sandbox_open();
    sandbox_write(box, CLAUDE_FILE("one"), CLAUDE_CHAT);
    sandbox_write(box, CODEX_FILE, CODEX_CHAT);
    expect_ok(sandbox_shell(box, "find .claude .codex -exec touch -t 202001010000 {} +"));
    const char *before = expect_ok(sandbox_shell(box, facts));
    AUTO_HUD struct hud *hud = open_tab(box);
    expect_text(hud, "2 chats");
    type(hud, "/ZEBRA");
    expect_text(hud, "int zebra;");
    press(hud, "enter");
    expect_text(hud, "hit 1/1");
    int chat = mock_say(box->mock, "Heard.");
    press(hud, "f4");
    type(hud, "Hello\r");
    expect_text(hud, "Heard.");
    expect_lacks(mock_chat(box->mock, chat)->body.data, "lexer");
    press(hud, "ctrl+q");
    expect_exit(hud, 0);
    expect_same(expect_ok(sandbox_shell(box, facts)), before);
    expect_failure(sandbox_shell(box, "grep -r -e lexer -e zebra \"$LEVI_HOME\""), 1, "");
}
