#include <signal.h>
#include <unistd.h>

#include "tests/support/dice.h"
#include "tests/support/sandbox.h"

#define FILES(box, ...) write_files(box, WORDS(__VA_ARGS__))
#define CALL(box, tool, json) levi(box, "call", "--project", "p", "--json", tool, json)
#define list(box, json) HERE(answer(box, CALL(box, "list_files", json)))
#define search(box, json) HERE(answer(box, CALL(box, "search_files", json)))

/* Names, from the project `p` in HOME/repo/p, each followed by its text. */
static void write_files(struct sandbox *box, const char *const *pairs)
{
    for (; *pairs; pairs += 2)
        sandbox_write(box, sandbox_format(box, "repo/p/%s", pairs[0]), pairs[1]);
}

static struct sandbox *open_project(void)
{
    struct sandbox *box = sandbox_open();
    expect_ok(sandbox_shell(box, "mkdir -p repo/p"));
    const char *body = sandbox_format(box, "{type: project, name: p, path: %s/repo/p}", box->home);
    expect_ok(levi_piped(box, body, "import", "--trust", "-"));
    return box;
}

/* Its items and then its message, with bars between. */
static const char *answer(struct sandbox *box, struct program *program)
{
    AUTO_JSON cJSON *result = json_parse(expect_ok(program), NULL);
    cr_assert(json_get(result, "data"), "%s", program->out);
    AUTO_BUF struct buf text = {0};
    json_join(&text, json_get(result, "data"), "|");
    if (json_text(result, "message"))
        buf_join(&text, "|", json_text(result, "message"));
    return sandbox_format(box, "%s", buf_text(&text));
}

static void expect_refusal(struct sandbox *box, const char *tool, const char *json, const char *why)
{
    struct program *program = CALL(box, tool, json);
    cr_assert_eq(program->status, 1, "%s gave %s", json, program->out);
    expect_contains(sandbox_format(box, "%s%s", program->out, program->err), why);
}

Test(find, a_listing_takes_a_path_a_glob_a_depth_and_a_limit)
{
    AUTO_BOX struct sandbox *box = open_project();
    expect_same(list(box, "{}"), "No files.");
    FILES(box, "z.c", "", "a/b.h", "", "a/deep/c.c", "", "a/x.md", "", ".git/HEAD", "");
    expect_same(list(box, "{}"), "z.c|a/b.h|a/x.md|a/deep/c.c");
    expect_same(list(box, "{\"glob\": \"*.{c,h}\"}"), "z.c|a/b.h|a/deep/c.c");
    expect_same(list(box, "{\"glob\": \"!*.[ch]\"}"), "a/x.md");
    expect_same(list(box, "{\"glob\": \"a/*\"}"), "a/b.h|a/x.md");
    expect_same(list(box, "{\"glob\": \"deep/\"}"), "a/deep/c.c");
    expect_same(list(box, "{\"glob\": \"deep/*.c\", \"path\": \"a\"}"), "a/deep/c.c");
    expect_same(list(box, "{\"glob\": \"a/**/*.c\", \"path\": \"a/\"}"), "a/deep/c.c");
    expect_same(list(box, "{\"glob\": \"*.rs\"}"), "No file fits the glob.");
    expect_same(list(box, "{\"depth\": 1}"), "z.c|a/");
    expect_same(list(box, "{\"path\": \"a/b.h\"}"), "a/b.h");
    expect_contains(list(box, "{\"limit\": 2}"), "z.c|a/b.h|These are the first 2 of 4;");
    expect_refusal(box, "list_files", "{\"glob\": \"{a,b\"}", "never closed");
    expect_refusal(box, "list_files", "{\"glob\": \"{a,b,c}{a,b,c}{a,b,c}{a,b,c}\"}", "than 64");
    expect_refusal(box, "list_files", "{\"path\": \"*.c\"}", "wildcards belong in `glob`");
}

Test(find, ignore_rules_apply_without_a_repository)
{
    AUTO_BOX struct sandbox *box = open_project();
    FILES(box, "../.gitignore", "*\n", ".gitignore",
          "\xef\xbb\xbf*.o\r\n!keep.o\r\n/top\nout/  \n\\#x\n# y\n.gitignore\n!out/in", "a.o", "x",
          "keep.o", "x", "top", "x", "#x", "x", "out/in", "x", "sub/top", "x", "sub/out", "x",
          "sub/.gitignore", "!b.o\nkeep.o", "sub/b.o", "x", "sub/keep.o", "x");
    expect_same(list(box, "{}"), "keep.o|sub/b.o|sub/out|sub/top");
    expect_same(search(box, "{\"pattern\": \"x\", \"names_only\": true, \"path\": \"sub\"}"),
                "sub/b.o|sub/out|sub/top");
    expect_same(list(box, "{\"path\": \"out\"}"), "out/in");
    expect_same(search(box, "{\"pattern\": \"x\", \"path\": \"a.o\"}"), "a.o:1:x");
}

Test(find, a_repository_above_lends_its_rules_and_one_below_has_its_own)
{
    AUTO_BOX struct sandbox *box = open_project();
    sandbox_write(box, ".config/git/ignore", "mine\n");
    FILES(box, "../.git/info/exclude", "local\n", "../.gitignore", "/p/up\n*.o\n", "local", "",
          "up", "", "mine", "", "kept", "", "inner/.git", "gitdir: ../../.git/worktrees/w\n",
          "../.git/worktrees/w/commondir", "../..\n", "inner/a.o", "", "inner/local", "");
    expect_same(list(box, "{}"), "kept|inner/a.o");
    FILES(box, "../.gitignore", "*\n");
    expect_contains(list(box, "{}"), "kept");
}

Test(find, the_users_own_excludes_file_counts_and_a_repositorys_does_not)
{
    AUTO_BOX struct sandbox *box = open_project();
    sandbox_write(box, ".config/git/ignore", "a\n");
    sandbox_write(box, "my #rules", "b\n");
    sandbox_write(box, "other", "c\n");
    sandbox_write(box, ".gitconfig",
                  "[Core]\r\n\texcludesFile = \"~/my #rules\" ; mine\r\n# excludesfile = ~/other\n"
                  "[alias]\nexcludesfile = ~/other");
    FILES(box, ".git/config", "[core]\nexcludesfile = ~/other\n", "a", "", "b", "", "c", "");
    expect_same(list(box, "{}"), "a|c");
}

Test(find, the_empty_git_that_stands_in_during_a_command_changes_no_rule)
{
    AUTO_BOX struct sandbox *box = open_project();
    FILES(box, "../.git/HEAD", "", "../.gitignore", "*.o\n", "a.c", "", "a.o", "");
    expect_ok(sandbox_shell(box, "mkdir repo/p/.git"));
    expect_same(list(box, "{}"), "a.c");
}

Test(find, what_git_tracks_is_shown_though_a_rule_covers_it)
{
    AUTO_BOX struct sandbox *box = open_project();
    FILES(box, ".gitignore", "*", "lib/kept", "", "lib/made", "", "lib.o", "");
    char index[84] = {'D', 'I', 'R', 'C', [7] = 2, [11] = 1, [73] = 8};
    memcpy(index + 74, "lib/kept", 9);
    sandbox_write_bytes(box, "repo/p/.git/index", index, sizeof index);
    expect_same(list(box, "{}"), "lib/kept");
    sandbox_write_bytes(box, "repo/p/.git/index", index, 78);
    expect_same(list(box, "{}"), "No files.");
}

Test(find, nothing_leads_outside_or_into_git)
{
    AUTO_BOX struct sandbox *box = open_project();
    FILES(box, "../away/file", "needle", ".git/HEAD", "needle", "own", "needle");
    expect_ok(sandbox_shell(box, "cd repo/p && ln -s ../away door && ln -s ../away/file link && "
                                 "ln -s . loop && mkfifo pipe && mkdir s && mkfifo s/.gitignore"));
    expect_same(list(box, "{}"), "door|link|loop|own");
    expect_same(search(box, "{\"pattern\": \"needle\"}"), "own:1:needle");
    expect_same(list(box, "{\"glob\": \"../away/*\"}"), "No file fits the glob.");
    const char *ways[] = {"..", "s/../../away", "door", "link", box->home};
    for (size_t i = 0; i < COUNT(ways); i++) {
        expect_refusal(box, "list_files", sandbox_format(box, "{\"path\": \"%s\"}", ways[i]),
                       "outside the project");
        expect_refusal(box, "search_files",
                       sandbox_format(box, "{\"pattern\": \".\", \"path\": \"%s\"}", ways[i]),
                       "outside the project");
    }
    expect_refusal(box, "list_files", "{\"path\": \".git\"}", "never listed");
}

Test(find, our_own_folder_is_out_of_sight)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    sandbox_write(box, "repo/p/a", "");
    sandbox_set(box, "LEVI_HOME", sandbox_format(box, "%s/repo/p/levi", box->home));
    const char *body = sandbox_format(box, "{type: project, name: p, path: %s/repo/p}", box->home);
    expect_ok(levi_piped(box, body, "import", "--trust", "-"));
    expect_same(list(box, "{}"), "a");
}

Test(find, a_search_takes_a_pattern_a_literal_and_case)
{
    AUTO_BOX struct sandbox *box = open_project();
    FILES(box, "a.c", "f(x);\r\n\r\nÉté\r\nfx", "b.md", "F(X)\n");
    expect_same(search(box, "{\"pattern\": \"f(x)\"}"), "a.c:4:fx");
    expect_same(search(box, "{\"pattern\": \"f(x)\", \"literal\": true}"), "a.c:1:f(x);");
    expect_same(search(box, "{\"pattern\": \"f(x)\", \"literal\": true, \"ignore_case\": true}"),
                "a.c:1:f(x);|b.md:1:F(X)");
    expect_same(search(box, "{\"pattern\": \"^ét.$\", \"ignore_case\": true}"), "a.c:3:Été");
    expect_same(search(box, "{\"pattern\": \"^$\"}"), "a.c:2:");
    expect_same(search(box, "{\"pattern\": \".\", \"glob\": \"*.md\"}"), "b.md:1:F(X)");
    expect_same(search(box, "{\"pattern\": \";\\\\s+É\"}"), "No match in 2 text files.");
    expect_refusal(box, "search_files", "{\"pattern\": \"f(\"}", "set `literal`");
    expect_refusal(box, "search_files", "{\"pattern\": \"a\\nb\"}", "within one line");
}

Test(find, context_shows_each_line_once_and_ends_with_the_last_match)
{
    AUTO_BOX struct sandbox *box = open_project();
    FILES(box, "f", "x\nb\nx\nd\ne\nf\ng\nx\n");
    expect_same(search(box, "{\"pattern\": \"x\", \"context\": 1}"),
                "f:1:x|f-2-b|f:3:x|f-4-d|f-7-g|f:8:x");
    expect_contains(search(box, "{\"pattern\": \"x\", \"context\": 1, \"limit\": 2}"),
                    "f:3:x|f-4-d|Cut after 2 matches;");
    expect_same(search(box, "{\"pattern\": \"x\", \"limit\": 3}"), "f:1:x|f:3:x|f:8:x");
}

Test(find, secrets_are_counted_whether_or_not_they_match)
{
    AUTO_BOX struct sandbox *box = open_project();
    FILES(box, ".env", "KEY=1", "deploy/site.pem", "other", ".env.example", "KEY=");
    expect_ok(sandbox_shell(box, "ln -s .env repo/p/plain"));
    expect_same(search(box, "{\"pattern\": \"KEY\"}"),
                ".env.example:1:KEY=|Passed over 2 files likely to hold secrets.");
    expect_same(search(box, "{\"pattern\": \"KEY\", \"path\": \"plain\"}"),
                "No match in 0 text files. Passed over 1 file likely to hold secrets.");
}

Test(find, a_long_line_is_cut_around_its_match_and_never_through_a_key)
{
    AUTO_BOX struct sandbox *box = open_project();
    const char *key = "sk-0123456789abcdefghijklmnopqrstuvwxyz";
    sandbox_set(box, "GROQ_API_KEY", key);
    FILES(box, "f",
          sandbox_format(box, "%20000s%s%60sneedle%135s%s%900s", "", key, "", "", key, ""));
    expect_same(search(box, "{\"pattern\": \"needle\"}"),
                sandbox_format(box, "f:1:…%15s[key]%60sneedle%135s[key]%14s…", "", "", "", ""));
    key = sandbox_format(box, "token:%0600d:end", 7);
    sandbox_set(box, "GROQ_API_KEY", key);
    FILES(box, "f", sandbox_format(box, "a %s needle %s z", key, key));
    expect_same(search(box, "{\"pattern\": \"needle\"}"), "f:1:a [key] needle [key] z");
    expect_same(search(box, "{\"pattern\": \"token:0\"}"), "No match in 1 text file.");
}

Test(find, odd_names_and_bytes_stay_text_and_what_is_passed_over_is_told)
{
    AUTO_BOX struct sandbox *box = open_project();
    FILES(box, "a\n\"b", "\xff hit \xe9\n");
    sandbox_write_bytes(box, "repo/p/binary", "hit\0", 4);
    const char *large = sandbox_write(box, "repo/p/large", sandbox_format(box, "hit%70000s", ""));
    check_system(truncate(large, 65 << 20) == 0, "truncate");
    expect_same(search(box, "{\"pattern\": \"h.t\"}"),
                "a\n\"b:1:� hit �|Passed over 1 file above 64 MiB.");
#ifdef __linux__
    FILES(box, "z\xfe", "");
    expect_same(list(box, "{\"glob\": \"z*\"}"), "z�");
#endif
}

Test(find, a_pattern_that_explodes_costs_only_that_file)
{
    AUTO_BOX struct sandbox *box = open_project();
    FILES(box, "bad", "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa!\n", "good", "aa\n");
    expect_contains(search(box, "{\"pattern\": \"^(a|aa)+$\"}"), "good:1:aa|Gave up on 1 file");
}

Test(find, the_first_matches_are_the_same_as_one_thread_would_find)
{
    AUTO_BOX struct sandbox *box = open_project();
    struct dice dice = {8};
    AUTO_BUF struct buf wanted = {0};
    int hits = 0;
    for (int file = 0; file < 400; file++) {
        const char *name = sandbox_format(box, "d%d/%03d", file / 100, file);
        AUTO_BUF struct buf text = {0};
        size_t lines = dice_roll(&dice, file % 50 ? 20 : 9000);
        for (size_t line = 1; line <= lines; line++) {
            bool hit = !dice_roll(&dice, 90);
            buf_put(&text, hit ? "a hit\n" : dice_roll(&dice, 2) ? "a miss, a\n" : "hit\r\n");
            if (hit && hits++ < 200)
                buf_format(&wanted, "%s:%zu:a hit|", name, line);
        }
        FILES(box, name, buf_text(&text));
    }
    cr_assert_gt(hits, 200);
    buf_put(&wanted, "Cut after 200 matches; narrow `pattern`, `path` or `glob` for the rest.");
    expect_same(search(box, "{\"pattern\": \"a hit$\", \"limit\": 200}"), wanted.data);
    expect_same(search(box, "{\"pattern\": \"a\\\\shit\", \"limit\": 200}"), wanted.data);
}

Test(find, an_interrupt_ends_a_run_in_the_middle_of_a_search)
{
    AUTO_BOX struct sandbox *box = open_project();
    FILES(box, "line", sandbox_format(box, "%9000000s", ""));
    mock_call(box->mock, "search_files", "{\"pattern\": \"(?=.{0,9000}[ab])[ a].\"}");
    struct program *run = levi_start(box, NULL, "run", "p", "Look.");
    expect_rows(box, "SELECT count(*) FROM events WHERE kind = 'call'", "1");
    program_signal(run, SIGINT);
    cr_assert_neq(program_wait(run)->status, 0);
    expect_rows(box, "SELECT status FROM runs", "cancelled");
}
