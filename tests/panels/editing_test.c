#include "tests/panels/desk.h"

#define LONG "\tfirst  \n2\n3\n4\n5\n6\n7\n8\n9\n10\n11\nlast line\n"
#define sent(box) mock_user_text(mock_chat((box)->mock, 1))

static void configure(struct sandbox *box, const char *yaml)
{
    sandbox_write(box, "config.yaml", yaml);
    expect_ok(sandbox_shell(box, "mv config.yaml \"$LEVI_HOME\""));
}

static void use_editor(struct sandbox *box, const char *commands)
{
    sandbox_set(box, "EDITOR", sandbox_script(box, "edit", commands));
}

Test(hud_editing, korean_and_chinese_around_a_folded_paste_are_sent_as_entered)
{
    AUTO_BOX struct sandbox *box = desk_open();
    AUTO_HUD struct hud *hud = desk_hud(box);
    type(hud, "이 코드를 ");
    paste(hud, LONG);
    type(hud, "请解释");
    expect_text(hud, "이 코드를 [pasted 12 lines]请解释");
    expect_no_text(hud, "last line");
    press(hud, "left left left backspace");
    expect_text(hud, "이 코드를 请解释");
    press(hud, "ctrl+_ left");
    type(hud, "봐:");
    expect_text(hud, "이 코드를 봐:[pasted 12 lines]请解释");
    press(hud, "enter");
    expect_same(sent(box), "이 코드를 봐:" LONG "请解释");
}

Test(hud_editing, an_unfolded_paste_can_be_edited)
{
    AUTO_BOX struct sandbox *box = desk_open();
    AUTO_HUD struct hud *hud = desk_hud(box);
    paste(hud, LONG);
    expect_text(hud, "Alt+O unfold");
    press(hud, "alt+o backspace");
    expect_text(hud, "last line");
    submit(hud, "!");
    expect_contains(sent(box), "11\nlast line!");
}

Test(hud_editing, vi_mode_comes_from_the_config_file)
{
    AUTO_BOX struct sandbox *box = desk_open();
    configure(box, "# mine\neditor: vi\n");
    AUTO_HUD struct hud *hud = desk_hud(box);
    expect_text(hud, "INSERT");
    type(hud, "one two three");
    press(hud, "esc");
    type(hud, "02d");
    expect_text(hud, "NORMAL 2d");
    type(hud, "wA four\0330~"); /* Esc and 0 arrive as one */
    press(hud, "enter");
    expect_same(sent(box), "Three four");
    expect_text(hud, "INSERT");
}

Test(hud_editing, the_palette_switches_vi_mode_and_the_second_escape_goes_back)
{
    AUTO_BOX struct sandbox *box = desk_open();
    AUTO_HUD struct hud *hud = desk_hud(box);
    command(hud, "Switch vi mode");
    press(hud, "f2 e esc");
    expect_text(hud, "NORMAL");
    type(hud, "Fhcwverse");
    press(hud, "esc esc");
    expect_no_text(hud, "NORMAL");
    save_once(hud, box, "ada");
    expect_contains(saved(box, "persona", "ada"), "Answer in verse.");
}

Test(hud_editing, a_hasty_escape_and_a_letter_are_not_an_alt_command)
{
    AUTO_BOX struct sandbox *box = desk_open();
    configure(box, "editor: vi\n");
    AUTO_HUD struct hud *hud = desk_hud(box);
    press(hud, "f4");
    type(hud, "a black cab");
    press(hud, "alt+r t");
    expect_text(hud, "a black cat");
}

Test(hud_editing, a_bad_config_file_is_reported_with_its_line)
{
    static const char *const files[] = {"\neditor: emacs\n", "editor: vi\nedtor: vi\n",
                                        "editor: vi\neditor: vi\n", "\n- vi\n"};
    for (size_t i = 0; i < COUNT(files); i++) {
        AUTO_BOX struct sandbox *box = desk_open();
        configure(box, files[i]);
        AUTO_HUD struct hud *hud = desk_hud(box);
        expect_text(hud, "config.yaml:2: ");
        type(hud, "still here");
        expect_text(hud, "still here");
        /* The good line counts. */
        hud_expect(hud, "INSERT", strstr(files[i], "editor: vi") ? HUD_SHOWS : HUD_LACKS);
    }
}

Test(hud_editing, the_config_file_follows_xdg)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    sandbox_set(box, "LEVI_HOME", NULL);
    sandbox_set(box, "XDG_CONFIG_HOME", sandbox_format(box, "%s/mine", box->home));
    sandbox_write(box, "mine/levi/config.yaml", "editor: vi");
    AUTO_HUD struct hud *hud = hud_start(box, 80, 24, "--persona", "guide");
    expect_text(hud, "INSERT");
}

Test(hud_editing, the_outside_editor_gets_the_whole_message_and_no_keys)
{
    AUTO_BOX struct sandbox *box = desk_open();
    sandbox_set(box, "ANTHROPIC_API_KEY", "not-for-editors");
    use_editor(box, "printf 'key=%s.' \"$ANTHROPIC_API_KEY\" >>\"$1\"");
    AUTO_HUD struct hud *hud = desk_hud(box);
    paste(hud, LONG);
    press(hud, "ctrl+x");
    expect_text(hud, "[pasted 12 lines]key=.");
    command(hud, "Edit this text in");
    expect_text(hud, "key=.key=.");
    press(hud, "enter");
    expect_same(sent(box), LONG "key=.key=.");
}

Test(hud_editing, the_outside_editor_works_in_a_dialog_and_keeps_every_word)
{
    AUTO_BOX struct sandbox *box = desk_open();
    use_editor(box, "printf 'Show\\ncapabilities\\n' >\"$1\"");
    AUTO_HUD struct hud *hud = desk_hud(box);
    press(hud, "ctrl+p ctrl+x");
    expect_text(hud, "› Show capabilities");
    expect_no_text(hud, "Suspend");
}

/* Keys that come in the same read as Ctrl+X are handled while the editor is open. */

Test(hud_editing, a_text_whose_field_closed_meanwhile_is_kept_in_a_file)
{
    AUTO_BOX struct sandbox *box = desk_open();
    sandbox_set(box, "TMPDIR", box->home);
    use_editor(box, "printf 'Hard work.' >\"$1\"");
    AUTO_HUD struct hud *hud = desk_hud(box);
    type(hud, "\020\030\003");
    expect_text(hud, "The field closed");
    expect_same(expect_ok(sandbox_shell(box, "cat levi-*.md")), "Hard work.");
}

Test(hud_editing, a_text_that_changed_meanwhile_is_one_undo_away)
{
    AUTO_BOX struct sandbox *box = desk_open();
    use_editor(box, "printf 'From outside.' >\"$1\"");
    AUTO_HUD struct hud *hud = desk_hud(box);
    type(hud, "\030meanwhile");
    expect_text(hud, "From outside.");
    expect_text(hud, "The text changed while you were editing");
    press(hud, "ctrl+_ enter");
    expect_same(sent(box), "meanwhile");
}
