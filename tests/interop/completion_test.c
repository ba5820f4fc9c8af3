/* The scripts in packaging/completions, in real shells on a terminal. */
#include "tests/support/hud.h"

static const char personas[] =
    "type: persona\nname: night shift\n---\n"
    "type: persona\nname: 'db:main'\n---\n"
    "type: persona\nname: 'odd $(touch ran) `touch ran` \"a\" it''s! *\\n;'\n---\n"
    "type: persona\nname: \"'twas 'so'\"\n---\n"
    "type: persona\nname: 日本語\n";

#define ODD "<odd $(touch ran) `touch ran` \"a\" it's! *\\n;>"

/* What is typed after `levi`, and the arguments that the shell then passes. */
static const char *const cases[][2] = {
    {"expo\t", "<export>"},
    {"import --tr\t", "<import><--trust>"},
    {"list --tr\t", "<list><--tr>"},
    {"show pers\tcri\t", "<show><persona><critic>"},
    {"show persona notes\t", "<show><persona><notes>"},
    {"export map safe-sh\t--as merm\t", "<export><map><safe-shell><--as><mermaid>"},
    {"call --map safe-shell save_\t", "<call><--map><safe-shell><save_map>"},
    {"--persona=cri\t", "<--persona=critic>"},
    {"ask -p nig\t", "<ask><-p><night shift>"},
    {"test night\\ s\t", "<test><night shift>"},
    {"test 'night s\t", "<test><night shift>"},
    {"test db:\t", "<test><db:main>"},
    {"test 日\t", "<test><日本語>"},
    {"test odd\t", "<test>" ODD},
    {"test 'odd\t", "<test>" ODD},
    {"test \"odd\t", "<test>" ODD},
    {"test \\'t\t", "<test><'twas 'so'>"},
    {"export 'persona' night\\ shift --as claude\t",
     "<export><persona><night shift><--as><claude-agent>"},
    {"import notes\t", "<import><notes of mine.md>"},
    {"import ~/agents/r\t", "/home/agents/reviewer.md>"},
    {"ask --file=notes\t", "<ask><--file=notes of mine.md>"},
    {"export --all ag\tx", "<export><--all><agents/x>"},
};

/* `start` is a command line that opens the shell, with the scripts' folder in $SCRIPTS. */
static void try_shell(struct sandbox *box, const char *start)
{
    expect_ok(levi_piped(box, personas, "import", "-"));
    sandbox_write(box, "notes of mine.md", "");
    sandbox_write(box, "agents/reviewer.md", "");
    sandbox_write(box, "agenda", "");
    AUTO_FREE char *scripts = realpath("packaging/completions", NULL);
    sandbox_set(box, "SCRIPTS", scripts);
    sandbox_set(box, "REAL", box->levi);
    sandbox_set(box, "PATH", sandbox_format(box, "%s/bin:/usr/bin:/bin", box->home));
    sandbox_script(box, "bin/levi",
                   "case $1 in __*) exec \"$REAL\" \"$@\" ;; esac\n"
                   "printf '<%s>' \"$@\" >passed; echo >>count; echo \"ran $(wc -l <count).\"");

    AUTO_HUD struct hud *hud = shell_on_tty(box, 120, 100, start);
    expect_text(hud, "ready>");
    for (size_t i = 0; i < COUNT(cases); i++) {
        type(hud, sandbox_format(box, "levi %s\r", cases[i][0]));
        expect_text(hud, sandbox_format(box, "ran %zu.\nready>", i + 1));
        expect_contains(sandbox_read(box, "passed"), cases[i][1]);
    }
    cr_assert_null(sandbox_read(box, "ran"));
    type(hud, "exit\r");
    expect_exit(hud, 0);
}

Test(completion, bash)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    sandbox_write(box, "rc", "set -u; . \"$SCRIPTS/levi.bash\"; PS1='ready> '\n");
    try_shell(box, "exec bash --rcfile rc");
}

Test(completion, zsh)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    sandbox_write(box, ".zshrc",
                  "mkdir functions; cp $SCRIPTS/levi.zsh functions/_levi\n"
                  "fpath=(~/functions $fpath); autoload compinit; compinit -u -D; PS1='ready> '\n");
    try_shell(box, "exec zsh -d");
}

Test(completion, fish)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    /* Without this folder, fish starts a job that reads every man page. */
    sandbox_write(box, ".local/share/fish/generated_completions/none", "");
    sandbox_write(box, ".config/fish/config.fish",
                  "source $SCRIPTS/levi.fish; set fish_autosuggestion_enabled 0\n"
                  "function fish_prompt; echo 'ready> '; end\n");
    try_shell(box, "exec fish");
}
