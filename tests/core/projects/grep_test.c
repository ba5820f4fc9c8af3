#include "core/projects/grep.h"

#include "core/loop/worker.h"
#include "tests/support/dice.h"
#include "tests/support/sandbox.h"

struct race {
    struct walk_plan plan;
    struct grep *grep;
    bool done;
};

static void work(void *context)
{
    grep_work(((struct race *)context)->grep);
}

static void stop(void *context)
{
    ((struct race *)context)->plan.stop = true;
}

static void done(void *context)
{
    ((struct race *)context)->done = true;
}

Test(grep, a_stop_ends_a_search_of_one_endless_line)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    sandbox_write(box, "p/line", sandbox_format(box, "%3000000s\nab\n", ""));
    AUTO_FREE char *folder = realpath(sandbox_format(box, "%s/p", box->home), NULL);
    setenv("LEVI_HOME", box->levi_home, 1);
    struct race race = {0};
    struct pattern *pattern = pattern_compile("(?=.{0,9000}[ab])[ a].", 0, NULL);
    cr_assert(walk_plan(&race.plan, folder, "", "", NULL));
    race.grep = grep_new(&race.plan, (struct grep_terms){pattern, .limit = 1});
    worker_spread(work, done, &race);
    struct timer timer = {0};
    timer_start(&timer, 20, stop, &race);
    loop_run(&race.done);
    cr_assert_eq(grep_findings(race.grep)->matches, 0);
    grep_free(race.grep);
    pattern_free(pattern);
    walk_plan_free(&race.plan);
}

Test(grep, a_scan_finds_the_lines_that_match_on_their_own)
{
    static const char *const pieces[] = {"a", "b", " ", "\n", "\n", "\r\n", "é", "ab ab ab ab"};
    static const char *const patterns[] = {"^$",      "a\\s*b",  "[^a]+$",    "a(?!\\s)", "\\Ab",
                                           "b\\z",    "\\bé",    "^.$",       "b*",       "\\W\\W",
                                           "(?s)a.b", "a\\s*+$", "(?<=\\s)a", "\\s$"};
    struct dice dice = {3};
    atomic_bool never = false;
    for (int round = 0; round < 150; round++) {
        AUTO_BUF struct buf text = {0};
        for (size_t count = dice_roll(&dice, round % 10 ? 30 : 4000); count--;)
            buf_put(&text, DICE_PICK(&dice, pieces));
        const char *source = DICE_PICK(&dice, patterns), *bytes = buf_text(&text);
        struct pattern *pattern = pattern_compile(source, 0, NULL);
        struct scanner *scanner = scanner_new(pattern, &never);
        scanner_start(scanner, bytes, text.length);
        struct found_line found;
        for (size_t at = 0; at < text.length; at += strcspn(bytes + at, "\n") + 1) {
            AUTO_FREE char *line = xstrndup(bytes + at, strcspn(bytes + at, "\r\n"));
            if (pattern_search(source, line, NULL) != PATTERN_FOUND)
                continue;
            cr_assert_eq(scanner_next(scanner, &found), PATTERN_FOUND, "%s", source);
            cr_assert(found.start == at && found.end == at + strlen(line), "%s", source);
        }
        cr_assert_eq(scanner_next(scanner, &found), PATTERN_ABSENT, "%s", source);
        scanner_free(scanner);
        pattern_free(pattern);
    }
}

Test(grep, a_glob_takes_characters_and_gits_takes_bytes)
{
    cr_assert(glob_match("?", "é") && !glob_match("*[!é]", "é") && !glob_match("??", "é"));
    cr_assert(glob_match_bytes("??", "é") && !glob_match_bytes("?", "é"));
}

Test(grep, a_glob_of_many_stars_does_not_explode)
{
    char path[2001] = {0};
    for (size_t i = 0; i < sizeof path - 1; i++)
        path[i] = i % 50 == 25 ? '/' : 'a';
    cr_assert_not(glob_match("**/*a*a*a*a*a*/**/*a*a*a*a*/**/a*/**/a*/**/*a*a*a*a*b", path));
    cr_assert(glob_match("**/*a*a*a*a*a*/**/*a*a*a*a*/**/a*/**/a*/**/*a*a*a*a*a", path));
}
