#include <stdio.h>

#include "tests/panels/config.h"

static struct sandbox *with_config(const char *yaml)
{
    struct sandbox *box = desk_open();
    config_write(box, "config.yaml", yaml);
    return box;
}

Test(hud_remap, a_key_moves_and_footer_help_palette_and_messages_follow)
{
    AUTO_BOX struct sandbox *box =
        with_config("keys:\n  hud.save: F12\n  hud.quit: C-\\, ctrl+]\n  shell.help: [f11]\n");
    AUTO_HUD struct hud *hud = desk_hud(box);
    expect_text(hud, "F11 help");
    expect_text(hud, "a draft until F12");
    add_to_prompt(hud, " Moved.");
    expect_text(hud, "F12 save ada");
    press(hud, "ctrl+s ctrl+q ctrl+c");
    expect_text(hud, "Nothing to cancel; Ctrl+\\ quits");
    expect_revision(box, "ada", 1);
    press(hud, "f11 G g");
    expect_text(hud, "^ is Ctrl");
    press(hud, "q ctrl+p");
    type(hud, "Save the document");
    expect_text(hud, "F12  ┃");
    press(hud, "ctrl+c f12");
    expect_revision(box, "ada", 2);
    type(hud, "\x1d");
    expect_exit(hud, 0);
}

Test(hud_remap, enter_can_end_a_line_while_another_key_sends)
{
    AUTO_BOX struct sandbox *box =
        with_config("keys:\n  composer.send: ctrl+j\n  text.newline: enter\n"
                    "  text.cut-token: none\n  text.line-start: ctrl+w\n");
    mock_say(box->mock, "Noted.");
    AUTO_HUD struct hud *hud = desk_hud(box);
    expect_text(hud, "^J send  ⏎ newline");
    press(hud, "a enter c ctrl+w b ctrl+j");
    expect_text(hud, "Noted.");
    expect_same(mock_user_text(mock_chat(box->mock, 1)), "a\nbc");
}

Test(hud_remap, lists_follow_their_own_ids)
{
    AUTO_BOX struct sandbox *box = with_config("keys:\n  list.last: Z\n  list.down: N\n");
    AUTO_HUD struct hud *hud = hud_start(box, 80, 24, "--persona", "ada");
    press(hud, "f1");
    expect_text(hud, "N scroll");
    press(hud, "G N");
    expect_text(hud, " ↑↓ ");
    press(hud, "Z");
    expect_text(hud, "Search earlier messages");
    expect_no_text(hud, "Send, or run");
}

Test(hud_remap, a_translation_changes_any_key_but_not_typing)
{
    AUTO_BOX struct sandbox *box =
        with_config("editor: vi\ntranslate:\n  f12: esc\n  f2: none\n  f11: f2\n  Q: n\n");
    AUTO_HUD struct hud *hud = desk_hud(box);
    expect_text(hud, "F11 F3");
    press(hud, "f2 Q Q f12");
    expect_text(hud, "NORMAL");
    expect_text(hud, "QQ");
    press(hud, "f11 Q");
    expect_text(hud, "⏎ accept");
}

static struct hud *held(struct sandbox *box, const char *question)
{
    struct hud *hud = desk_hud(box);
    mock_call(box->mock, "set_persona_field", NEW_PROMPT, "save_persona", "{}");
    mock_say(box->mock, "Understood.");
    submit(hud, "Be sillier.");
    expect_text(hud, question);
    return hud;
}

Test(hud_remap, a_word_that_starts_with_the_new_yes_is_still_text)
{
    AUTO_BOX struct sandbox *box = with_config("keys:\n  interlock.yes: o\n  list.down: h\n");
    AUTO_HUD struct hud *hud = held(box, "o yes");
    type(hud, "oh dear");
    expect_text(hud, "oh dear");
    expect_revision(box, "ada", 1);
    press(hud, "ctrl+g o");
    expect_revision(box, "ada", 2);
}

Test(hud_remap, no_translation_answers_a_hold)
{
    AUTO_BOX struct sandbox *box =
        with_config("translate:\n  a: y\n  space: y\n  backspace: y\n  f12: y\n");
    AUTO_HUD struct hud *hud = held(box, "y yes");
    press(hud, "tab ctrl+g backspace f12 a space n");
    expect_refusal(box, 2, "said no");
    expect_revision(box, "ada", 1);
}

Test(remap, each_mistake_is_named_with_its_line)
{
    static const char *const cases[][2] = {
        {"keys:\n  hud.sav: f12", "there is no command \"hud.sav\"; did you mean \"hud.save\"?"},
        {"keys:\n  hud.save: pagdown", "there is no key \"pagdown\"; did you mean \"pagedown\"?"},
        {"keys:\n  hud.save: f11\u00a0f12", "this line has a no-break space"},
        {"keys:\n  hud.save: ctrl+i", "\"ctrl+i\" reaches levi as tab"},
        {"keys:\n  hud.save: #", "\"hud.save\" needs keys, or none"},
        {"keys:\n  hud.save: {a: b}", "\"hud.save\" needs keys, or none"},
        {"keys:\n  hud.save: ctrl+q", "\"ctrl+q\" already runs hud.quit"},
        {"keys:\n  hud.save: ctrl+w", "\"ctrl+w\" already runs text.cut-token"},
        {"keys:\n  hud.quit: ctrl+t", "\"ctrl+t\" already runs browse.leave"},
        {"keys:\n  deck.new: e", "\"e\" already runs deck.prompt"},
        {"keys:\n  deck.new: u", "\"u\" already runs hud.undo"},
        {"keys:\n  history.pin: j", "\"j\" already runs list.down"},
        {"keys:\n  providers.test: n", "\"n\" already runs catalogue.new"},
        {"keys:\n  text.undo: u", "\"u\" types in text"},
        {"keys:\n  interlock.yes: enter", "\"enter\" could be typed ahead"},
        {"keys:\n  interlock.yes: space", "\"space\" could be typed ahead"},
        {"keys:\n  hud.quit: Q\n  shell.palette: none", "this leaves no way to quit"},
        {"keys:\n  hud.quit: none\n  picker.take: none", "this leaves no way to quit"},
        {"translate:\n  ctrl+q: none\n  ctrl+p: f1", "this leaves no way to quit"},
        {"keys:\n  shell.back: none\n  shell.dismiss: none", "this leaves no way to close"},
        {"translate:\n  f12: a b", "a key stands for one other key"},
        {"\nkeys: f12", "\"keys\" takes indented lines"},
    };
    AUTO_BOX struct sandbox *box = sandbox_open();
    for (size_t i = 0; i < COUNT(cases); i++) {
        config_write(box, "config.yaml", cases[i][0]);
        expect_contains(doctor_says(box), sandbox_format(box, "config.yaml:2: %s", cases[i][1]));
    }
}

Test(remap, swaps_and_shared_moves_are_no_clash)
{
    AUTO_BOX struct sandbox *box =
        with_config("keys:\n  hud.save: ctrl+q\n  hud.quit: ctrl+s\n  deck.new: a\n  map.new: N\n"
                    "  shell.back: f12\n  form.leave: f12\n  hud.hold: none\n  deck.prompt: []\n");
    expect_lacks(doctor_says(box), "config.yaml");
}

Test(remap, every_command_can_be_given_its_defaults_by_its_id)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    AUTO_BUF struct buf config = {0};
    buf_put(&config, "keys:\n");
    AUTO_FREE char *manual = xstrdup(levi_ok(box, "help", "keys"));
    char *rest = NULL;
    for (char *row = strtok_r(manual, "\n", &rest); row; row = strtok_r(NULL, "\n", &rest)) {
        char keys[128], id[64];
        if (sscanf(row, "| `%127[^|]|%*[^|]| `%63[^`]", keys, id) != 2)
            continue;
        for (char *tick = keys; (tick = strchr(tick, '`'));)
            *tick = ' ';
        buf_format(&config, "  %s: '%s'\n", id, keys);
    }
    expect_contains(config.data, "text.undo: 'ctrl+_");
    config_write(box, "config.yaml", config.data);
    expect_lacks(doctor_says(box), "config.yaml");
}

Test(hud_remap, a_bad_entry_or_line_costs_only_itself)
{
    AUTO_BOX struct sandbox *box = with_config("keys:\n  map.mark.all: *\n  hud.nope: f11\n"
                                               "  hud.quit: none\n  shell.palette: none\n"
                                               "  shell.help: f12\n");
    AUTO_HUD struct hud *hud = desk_hud(box);
    expect_wrapped(hud, "config.yaml:2: not valid YAML");
    expect_text(hud, "F12 help");
    press(hud, "ctrl+q");
    expect_exit(hud, 0);
}
