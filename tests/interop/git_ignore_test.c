#include "tests/support/dice.h"
#include "tests/support/sandbox.h"

static const char *const folders[] = {"a", "b", "ab", "c d", "[x]", "é"};
static const char *const files[] = {"f", "a.o", "b.c", "ba", "#f", "!f", "f ", "*", "A.O", "x-]"};
static const char *const names[] = {
    "a",    "b",   "ab",   "f",     "*",      "**",    "**",           "*.o",      "?",   "??",
    "a*",   "*a*", "[ab]", "[!a]*", "[a-",    "[^b]?", "[[:upper:]]*", "\\#f",     "#f",  "\\!f",
    "f\\ ", "\\*", "c d",  "é",     "*.[co]", "\\[x]", "[]x]*",        "*[a-c-]?", "f\\", "*b**"};

static void add_rules(struct buf *text, struct dice *dice)
{
    buf_put(text, dice_roll(dice, 8) ? "" : "\xef\xbb\xbf");
    for (size_t rules = 1 + dice_roll(dice, 5); rules--;) {
        buf_put(text, dice_roll(dice, 3) ? "" : "!");
        buf_put(text, dice_roll(dice, 4) ? "" : "/");
        for (size_t parts = dice_roll(dice, 2) ? 1 : 2 + dice_roll(dice, 2); parts--;)
            buf_format(text, "%s%s", DICE_PICK(dice, names),
                       parts || !dice_roll(dice, 4) ? "/" : "");
        static const char *const ends[] = {"\n", "\n", "\r\n", "  \n", "\n\n"};
        buf_put(text, rules || dice_roll(dice, 2) ? DICE_PICK(dice, ends) : "");
    }
}

static void write_rules(struct sandbox *box, struct dice *dice, const char *folder,
                        const char *name)
{
    AUTO_BUF struct buf rules = {0};
    add_rules(&rules, dice);
    sandbox_write(box, sandbox_format(box, "%s/%s", folder, name), rules.data);
}

static void grow(struct sandbox *box, struct dice *dice, const char *folder, int depth)
{
    if (dice_roll(dice, 2))
        write_rules(box, dice, folder, ".gitignore");
    for (size_t i = 0; i < COUNT(files); i++)
        if (!i || dice_roll(dice, 2))
            sandbox_write(box, sandbox_format(box, "%s/%s", folder, files[i]), "");
    for (size_t i = 0; depth && i < COUNT(folders); i++)
        if (!i || !dice_roll(dice, 3))
            grow(box, dice, sandbox_format(box, "%s/%s", folder, folders[i]), depth - 1);
}

static void compare(struct sandbox *box, const char *folder, uint64_t seed)
{
    const char *command = sandbox_format(
        box, "git -C %s -c core.quotePath=no ls-files -co --exclude-standard | LC_ALL=C sort",
        folder);
    const char *wanted = expect_ok(sandbox_shell(box, command));
    const char *body =
        sandbox_format(box, "{type: project, name: p, path: %s/%s}", box->home, folder);
    expect_ok(levi_piped(box, body, "import", "--trust", "--replace", "-"));
    AUTO_JSON cJSON *result = json_parse(
        levi_ok(box, "call", "--project", "p", "--json", "list_files", "{\"limit\": 5000}"), NULL);
    AUTO_BUF struct buf lines = {0};
    json_join(&lines, json_get(result, "data"), "\n");
    sandbox_write(box, "listed", buf_text(&lines));
    const char *listed = expect_ok(sandbox_shell(box, "LC_ALL=C sort listed"));
    cr_assert_str_eq(listed, wanted, "seed %d in %s: levi\n%s\ngit\n%s", (int)seed, folder, listed,
                     wanted);
}

Test(git_ignore, random_trees_list_as_in_git)
{
    int compared = 0;
    for (uint64_t seed = 1; seed <= 120; seed++) {
        AUTO_BOX struct sandbox *box = sandbox_open();
        struct dice dice = {seed};
        const char *hash = seed % 5 ? "sha1" : "sha256";
        expect_ok(
            sandbox_shell(box, sandbox_format(box, "git init -q --object-format=%s repo", hash)));
        grow(box, &dice, "repo", 3);
        write_rules(box, &dice, "repo", ".git/info/exclude");
        if (seed % 4 == 0)
            write_rules(box, &dice, ".config/git", "ignore");
        const char *track = sandbox_format(
            box, "git -C repo add -f %s '*/f' && git -C repo update-index --index-version %d",
            seed % 7 ? "" : "-N", seed % 3 ? 3 : 4);
        if (seed % 2)
            expect_ok(sandbox_shell(box, track));
        compare(box, "repo", seed);
        /* Unlike git, levi lists a project that is itself ignored. */
        if (sandbox_shell(box, "git -C repo check-ignore --no-index a")->status == 1) {
            compare(box, "repo/a", seed);
            compared++;
        }
    }
    cr_assert_gt(compared, 60);
}
