#include "tests/panels/config.h"

enum { DEEP = HUD_RGB | 0x0a121c, PAPER = HUD_RGB | 0xfaf8f2 };

static struct sandbox *in_truecolour(const char *config)
{
    struct sandbox *box = desk_open();
    sandbox_set(box, "COLORTERM", "truecolor");
    config_write(box, "config.yaml", config);
    return box;
}

static void await_background(struct hud *hud, int colour)
{
    int64_t since = 0;
    while (cell_at(hud, "Personas").background != colour)
        if (!check_patient(&since))
            check_fail("the background never became %x", (unsigned)colour);
}

static void expect_start_with(struct sandbox *box, int background)
{
    AUTO_HUD struct hud *hud = desk_hud(box);
    cr_assert_eq(cell_at(hud, "Personas").background, background);
}

Test(hud_themes, the_depth_follows_the_terminal_and_the_setting)
{
    static const struct {
        const char *term, *variable, *value, *setting;
        int background;
        bool coloured;
    } cases[] = {
        {"xterm-256color", "COLORTERM", "truecolor", "auto", DEEP, true},
        {"xterm-256color", "COLORTERM", "", "auto", 233, true},
        {"tmux-256color", "COLORTERM", "", "truecolour", DEEP, true},
        {"xterm-kitty", "COLORTERM", "", "auto", DEEP, true},
        {"xterm", "COLORTERM", "", "256", 233, true},
        {"xterm", "COLORTERM", "truecolor", "auto", HUD_DEFAULT, true},
        {"xterm-256color", "COLORTERM", "truecolor", "16", HUD_DEFAULT, true},
        {"xterm-256color", "COLORTERM", "truecolor", "none", HUD_DEFAULT, false},
        {"xterm-256color", "NO_COLOR", "1", "auto", HUD_DEFAULT, false},
        {"xterm-256color", "NO_COLOR", "1", "256", 233, true},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        AUTO_BOX struct sandbox *box = sandbox_open();
        sandbox_set(box, "TERM", cases[i].term);
        sandbox_set(box, cases[i].variable, cases[i].value);
        config_write(box, "config.yaml",
                     sandbox_format(box, "theme: abyss\ncolour: %s", cases[i].setting));
        AUTO_HUD struct hud *hud = hud_start(box, 80, 24, "--persona", "guide");
        cr_assert_eq(cell_at(hud, "    ").background, cases[i].background, "case %zu", i);
        cr_assert_eq(cell_at(hud, "levi").foreground != HUD_DEFAULT, cases[i].coloured, "case %zu",
                     i);
    }
}

Test(hud_themes, an_echoed_key_is_one_byte_in_each)
{
    for (const char *const *name = WORDS("default", "abyss", "daylight", "contrast", "mono"); *name;
         name++) {
        AUTO_FREE char *config = xformat("theme: %s", *name);
        AUTO_BOX struct sandbox *box = in_truecolour(config);
        AUTO_HUD struct hud *hud = desk_hud(box);
        for (const char *const *typed = WORDS("q", "qz", "qzx", "qzxw"); *typed; typed++) {
            type(hud, *typed + strlen(*typed) - 1);
            expect_text(hud, sandbox_format(box, "› %s", *typed));
        }
        const struct buf *bytes = hud_bytes(hud);
        expect_same(bytes->data + bytes->length - 2, "xw");
        press(hud, "ctrl+q");
        expect_exit(hud, 0);
        expect_restored(hud);
    }
}

Test(hud_themes, the_picker_previews_and_escape_restores)
{
    AUTO_BOX struct sandbox *box = in_truecolour("");
    AUTO_HUD struct hud *hud = desk_hud(box);
    command(hud, "Choose a theme");
    press(hud, "down");
    await_background(hud, DEEP);
    type(hud, "dayl");
    await_background(hud, PAPER);
    press(hud, "esc");
    await_background(hud, HUD_DEFAULT);
    cr_assert_eq(cell_at(hud, "      ").background, HUD_DEFAULT);
    expect_rows(box, "SELECT count(*) FROM state WHERE key = 'theme'", "0");
}

Test(hud_themes, the_cursor_is_coloured_only_while_a_theme_paints_the_screen)
{
    AUTO_BOX struct sandbox *box = in_truecolour("theme: daylight");
    AUTO_HUD struct hud *hud = desk_hud(box);
    expect_bytes(hud, "\033]12;#26313d\a");
    press(hud, "ctrl+q");
    expect_exit(hud, 0);
    expect_order(hud_bytes(hud)->data, "\033]12;", "\033]112\a");
}

Test(hud_themes, a_pick_sticks_until_the_file_names_another)
{
    AUTO_BOX struct sandbox *box = in_truecolour("theme: mono\n");
    AUTO_HUD struct hud *hud = desk_hud(box);
    config_write(box, "config.yaml", "theme: abyss\n");
    command(hud, "Choose a theme");
    submit(hud, "daylight");
    expect_text(hud, "The theme is now daylight");
    expect_start_with(box, PAPER);
    config_write(box, "config.yaml", "theme: abyss\neditor: vi\n");
    expect_start_with(box, PAPER);
    config_write(box, "config.yaml", "theme: default\n");
    expect_start_with(box, HUD_DEFAULT);
    config_write(box, "config.yaml", "theme: abyss\n");
    expect_start_with(box, DEEP);
}

Test(hud_themes, a_users_theme_extends_one_and_a_bad_role_costs_only_itself)
{
    AUTO_BOX struct sandbox *box = in_truecolour("theme: mine\n");
    config_write(box, "themes/mine.yaml",
                 "extends: abyss\npalette:\n  deep: #102030 # was #0a121c\nroles:\n"
                 "  heading: glwo\n  brand: bold #000001 on #ABCDEF\n");
    AUTO_HUD struct hud *hud = desk_hud(box);
    expect_wrapped(hud,
                   "mine.yaml:5: there is no colour or attribute \"glwo\"; did you mean \"glow\"?");
    cr_assert_eq(cell_at(hud, "Personas").background, HUD_RGB | 0x102030);
    cr_assert_eq(cell_at(hud, "levi").foreground, HUD_RGB | 0x000001);
    cr_assert_eq(cell_at(hud, "levi").background, HUD_RGB | 0xabcdef);
}

Test(hud_themes, a_colour_in_a_description_stays_as_written)
{
    AUTO_BOX struct sandbox *box = in_truecolour("");
    config_write(box, "themes/mine.yml", "description: 'All in #ffb454'\n");
    AUTO_HUD struct hud *hud = desk_hud(box);
    command(hud, "Choose a theme");
    expect_text(hud, "All in #ffb454");
}

Test(hud_themes, a_start_reads_only_the_theme_in_use_and_the_doctor_reads_all)
{
    static const char *const cases[][2] = {
        {"roles:\n  txt: red", "there is no role \"txt\"; did you mean \"text\"?"},
        {"roles:\n  text: #fff", "\"text\" needs a colour"},
        {"roles:\n  text: '#fff'", "a colour has six hex digits"},
        {"roles:\n  text: red blue", "put \"on\" between"},
        {"roles:\n  text: red on", "a colour must follow"},
        {"roles:\n  text: red on red", "a colour on itself"},
        {"roles:\n  text: 256", "there is no colour"},
        {"roles:\n\ttext: red", "not valid YAML"},
        {"sixteen:\n  text: 200", "\"sixteen\" takes the 16"},
        {"mono:\n  text: red", "\"mono\" takes attributes only"},
        {"palette:\n  a: red bold", "only a number"},
        {"\nextends: abys", "there is no built-in theme \"abys\"; did you mean \"abyss\"?"},
        {"\nrole:\n  text: red", "there is no section \"role\""},
    };
    AUTO_BOX struct sandbox *box = in_truecolour("theme: abyss");
    for (size_t i = 0; i < COUNT(cases); i++)
        config_write(box, sandbox_format(box, "themes/t%zu.yaml", i), cases[i][0]);
    const char *report = doctor_says(box);
    expect_contains(report, "abyss, with truecolour and Unicode glyphs");
    for (size_t i = 0; i < COUNT(cases); i++)
        expect_contains(report, sandbox_format(box, "/t%zu.yaml:2: %s", i, cases[i][1]));
    AUTO_HUD struct hud *hud = desk_hud(box);
    expect_text(hud, "^P commands");
}

Test(hud_themes, an_unknown_theme_is_reported_and_the_default_used)
{
    AUTO_BOX struct sandbox *box = in_truecolour("\ntheme: abys");
    AUTO_HUD struct hud *hud = desk_hud(box);
    expect_wrapped(hud, "config.yaml:2: there is no theme \"abys\"; did you mean \"abyss\"?");
    cr_assert_eq(cell_at(hud, "Personas").background, HUD_DEFAULT);
}

Test(hud_themes, ascii_is_all_that_is_sent_when_asked_for_or_needed)
{
    static const char *const cases[][2] = {{"xterm-256color", "glyphs: ascii"}, {"vt100", ""}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        AUTO_BOX struct sandbox *box = in_truecolour(cases[i][1]);
        sandbox_set(box, "TERM", cases[i][0]);
        AUTO_HUD struct hud *hud = desk_hud(box);
        type(hud, "café 北 end");
        expect_text(hud, "cafe ?  end");
        const struct buf *bytes = hud_bytes(hud);
        for (size_t at = 0; at < bytes->length; at++)
            cr_assert_lt((unsigned char)bytes->data[at], 0x80);
    }
}

Test(hud_themes, the_linux_console_gets_glyphs_that_its_fonts_have)
{
    AUTO_BOX struct sandbox *box = desk_open();
    sandbox_set(box, "TERM", "linux");
    AUTO_HUD struct hud *hud = desk_hud(box);
    type(hud, "café");
    expect_text(hud, "café");
    expect_text(hud, "╔");
    for (const char *const *glyph = WORDS("╭", "┏", "━", "▸", "✓", "⏎", "›", "▌"); *glyph; glyph++)
        expect_no_text(hud, *glyph);
}
