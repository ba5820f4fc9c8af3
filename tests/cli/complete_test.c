#include "tests/support/dice.h"
#include "tests/support/sandbox.h"

#include "cli/verbs.h"

#define offered(box, ...) levi_ok(box, "__complete", __VA_ARGS__)
#define for_bash(box, line, tail) levi_ok(box, "__complete-bash", line, tail)

static void add_persona(struct sandbox *box, const char *name)
{
    AUTO_JSON cJSON *text = json_string(name);
    AUTO_FREE char *quoted = json_print(text);
    expect_ok(
        levi_piped(box, sandbox_format(box, "type: persona\nname: %s\n", quoted), "import", "-"));
}

Test(complete, every_command_and_only_its_own_options)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    const char *commands = offered(box, "");
    for (const struct verb *verb = verbs + 1; verb->name; verb++) {
        expect_contains(commands, sandbox_format(box, "\n%s\t", verb->name));
        const char *options = offered(box, verb->name, "-");
        const char *help = levi_ok(box, verb->name, "--help");
        AUTO_FREE char *names = xstrdup(verb->options);
        for (char *name = strtok(names, " "); name; name = strtok(NULL, " ")) {
            expect_contains(options, sandbox_format(box, "\n--%s\t", name));
            expect_contains(strstr(help, "Options:"), sandbox_format(box, "--%s ", name));
        }
    }
    expect_same(offered(box, "list", "--"),
                "words\n--help\tshow how to use it\n--json\tprint data as JSON\n");
    expect_contains(offered(box, "-"), "\n--version\t");
    expect_lacks(commands, "__");
}

Test(complete, words_follow_the_usage)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    levi_ok(box, "list", "maps");

    expect_contains(offered(box, "list", ""), "\nconversation\t");
    expect_lacks(offered(box, "show", ""), "\nconversation\t");
    expect_lacks(offered(box, "compile", ""), "\nprovider\t");
    expect_contains(offered(box, "show", "--json", "personas", ""), "\ncritic\t");
    expect_lacks(offered(box, "show", "map", ""), "critic");
    expect_contains(offered(box, "test", "--repeat", "3", ""), "\ncritic\t");
    expect_contains(offered(box, "help", ""), "words\nkeys\t\ntools\t\nfields\t\nopenapi\t\nask\t");
    expect_same(offered(box, "holds", "1", ""), "words\nyes\t\nno\t\n");
    expect_same(offered(box, "import", "a", "b", ""), "files\n");
    expect_same(offered(box, "run", "./"), "folders\n");
    expect_same(offered(box, "import", "--", "-"), "files\n");
    expect_contains(offered(box, "call", "--map", "m", ""), "\nsave_map\t");
    expect_lacks(offered(box, "call", "--map=m", ""), "\nsave_persona\t");

    expect_same(offered(box, "show", "persona", "critic", ""), "words\n");
    expect_same(offered(box, "show", "cats", ""), "words\n");
    expect_same(offered(box, "frob", "--map", ""), "words\n");
    expect_same(offered(box, "ask", ""), "words\n");
}

Test(complete, values_follow_the_option_and_the_command)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    mock_say(box->mock, "Hello.");
    levi_ok(box, "ask", "Greetings");

    expect_contains(offered(box, "-p", ""), "\ncritic\t");
    expect_contains(offered(box, "ask", "-yp", ""), "\ncritic\t");
    expect_contains(offered(box, "--map=s"), "\n--map=safe-shell\t");
    expect_contains(offered(box, "call", "--as", ""), "\ncritic\t");
    expect_contains(offered(box, "export", "map", "m", "--as", ""), "\nmermaid\t");
    expect_lacks(offered(box, "export", "persona", "p", "--as", ""), "mermaid");
    expect_lacks(offered(box, "import", "--from", ""), "mermaid");
    expect_same(offered(box, "export", "conversation", ""), "words\n1\tGreetings\n");
    expect_same(offered(box, "export", "conversation", "1", "--as", ""),
                "words\nmarkdown\t\njson\t\n");
    expect_contains(offered(box, "runs", "--status", ""), "\nfailed\t");
    expect_contains(offered(box, "runs", "--kind="), "\n--kind=trial\t");
    expect_same(offered(box, "export", "--all", ""), "folders\n");
    expect_same(offered(box, "export", "-o", ""), "files\n");
    expect_same(offered(box, "ask", "--json="), "words\n");
}

Test(complete, a_missing_or_damaged_store_is_passed_over_in_silence)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    expect_same(offered(box, "show", "persona", ""), "words\n");
    expect_ok(sandbox_shell(box, "test ! -e $LEVI_HOME"));
    expect_ok(
        sandbox_shell(box, "mkdir $LEVI_HOME && yes | head -999 | tee $LEVI_HOME/levi.db >y"));

    struct program *run = levi(box, "__complete", "show", "persona", "");
    expect_same(expect_ok(run), "words\n");
    expect_same(run->err, "");
    expect_ok(sandbox_shell(box, "cmp $LEVI_HOME/levi.db y"));
}

Test(complete, bash_gets_only_the_part_that_it_replaces)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    add_persona(box, "db: on call");

    expect_same(for_bash(box, "levi ex", "ex"), "words\nexport\n");
    expect_same(for_bash(box, "levi --persona=cr", "cr"), "words\ncritic\n");
    expect_same(for_bash(box, "levi -p db:", ""), "words\n\\ on\\ call\n");
    expect_same(for_bash(box, "levi  'test' \"db: o", "db: o"), "words\ndb: on call\n");
    expect_same(for_bash(box, "levi -p db\\:\\", "db\\:\\"), "words\ndb\\:\\ on\\ call\n");
    expect_same(for_bash(box, "levi ask <no", "no"), "files\n");
    expect_same(for_bash(box, "levi test > log cr", "cr"), "words\ncritic\n");
}

Test(complete, a_shell_reads_back_any_name_in_any_quotes)
{
    static const char marks[] = " !\"#$&'()*:;<=>?@[\\]^`{|}~a";
    AUTO_BOX struct sandbox *box = sandbox_open();
    struct dice dice = {6};
    for (int round = 0; round < 12; round++) {
        AUTO_BUF struct buf name = {0};
        buf_format(&name, "n%02d", round);
        for (int i = 0; i < 12; i++)
            buf_char(&name, marks[dice_roll(&dice, sizeof marks - 1)]);
        buf_put(&name, "é");
        add_persona(box, name.data);
        for (const char *const *quote = WORDS("", "'", "\""); *quote; quote++) {
            const char *tail = sandbox_format(box, "n%02d", round);
            const char *answer =
                for_bash(box, sandbox_format(box, "levi -p %s%s", *quote, tail), tail) +
                strlen("words\n");
            const char *line = sandbox_format(box, "printf %%s %s%.*s%s", *quote,
                                              (int)strlen(answer) - 1, answer, *quote);
            expect_same(expect_ok(sandbox_shell(box, line)), name.data);
        }
    }
}
