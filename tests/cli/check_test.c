/* The warnings, as `levi check` gives them. */
#include "tests/panels/desk.h"

#define RULE(id, kind, text) "{id: " id ", kind: " kind ", text: '" text "', why: Reasons.},"
#define MAP(rules, rest) "{type: map, name: m, rules: [" rules "], " rest "}\n"
#define PUSH RULE("a", "never", "Push to main.")
#define ROUTED(tool) "{id: a, kind: must, text: Look., why: Time., tools: [" tool "]},"
#define SIX                                                                                        \
    RULE("a", "must", "Sing.")                                                                     \
    RULE("b", "must", "Dance.")                                                                    \
    RULE("c", "must", "Paint.")                                                                    \
    RULE("d", "must", "Write.") RULE("e", "must", "Cook.") RULE("f", "must", "Swim.")
#define BESIDE(rule)                                                                               \
    "---\n{type: map, name: n, rules: [" rule "]}\n---\n{type: persona, name: p, maps: [m, n]}\n"

/* `wanted` is "severity check rule" for each of map m's findings, joined by commas. */
static void expect_findings(struct sandbox *box, const char *yaml, const char *wanted)
{
    desk_import(box, yaml);
    struct program *check = levi(box, "check", "map", "m", "--json");
    struct error err;
    AUTO_JSON cJSON *findings = json_parse(check->out, &err);
    AUTO_BUF struct buf got = {0};
    JSON_EACH (finding, findings) {
        buf_join(&got, ", ", json_text(finding, "severity"));
        buf_format(&got, " %s %s", json_text(finding, "check"), json_text_or(finding, "rule", "-"));
    }
    if (!findings || !text_same(buf_text(&got), wanted) ||
        check->status != text_starts(wanted, "error"))
        check_fail("expected \"%s\" of\n%s\nbut got status %d and\n%s", wanted, yaml, check->status,
                   check->out);
}

Test(check, each_fault_raises_its_warning_on_its_rule)
{
    static const char *const cases[][2] = {
        {MAP("{id: a, kind: must, text: Sing.}", ), "warning no-reason a"},
        {MAP(RULE("a", "must", "Sing. Then dance."), ), "warning several-sentences a"},
        {MAP(RULE("a", "must", "歌う。踊る。"), ), "warning several-sentences a"},
        {MAP(PUSH RULE("b", "never", "Pushing directly to the main"), ), "warning duplicate b"},
        {MAP(PUSH RULE("b", "must", "Do not push to main."), ), "warning duplicate b"},
        {MAP(PUSH RULE("b", "must", "Always push to main"), ), "error contradiction b"},
        {MAP(PUSH RULE("b", "prefer", "Push to main."), ), "warning contradiction b"},
        {MAP(ROUTED("time.later"), ), "warning unknown-tool a"},
        {MAP(ROUTED("time.now"), "capabilities: {mode: deny, tools: [time.now]}"),
         "warning removed-tool a"},
        {MAP(RULE("b", "prefer", "Tea.") PUSH, ), "warning buried-never a"},
        {MAP(PUSH RULE("b", "prefer", "Tea."), "links: [{from: b, to: a, kind: before}]"),
         "warning buried-never a"},
        {MAP(SIX RULE("g", "must", "Run."), ), "warning no-links a"},
        {MAP(PUSH, "surfaces: [ai:nowhere]"), "warning unknown-name -"},
        {MAP(ROUTED("time.now"), ) "---\n{type: persona, name: p, maps: [m],"
                                   " capabilities: {mode: allow, tools: [time.wait]}}",
         "warning removed-tool a"},
        {MAP(PUSH, ) BESIDE(RULE("b", "must", "Push to main.")), "error contradiction a"},
    };
    AUTO_BOX struct sandbox *box = sandbox_open();
    for (size_t i = 0; i < COUNT(cases); i++)
        expect_findings(box, cases[i][0], cases[i][1]);
}

Test(check, good_rules_raise_nothing)
{
    static const char *const maps[] = {
        MAP(, ),
        MAP(SIX, ),
        MAP(SIX RULE("g", "must", "Run."), "links: [{from: a, to: g, kind: before}]"),
        MAP("{id: a, kind: context, text: The API is frozen.}", ),
        MAP(RULE("a", "must", "Use a tool, e.g. make, from v1.2 on, and say \"Done. Bye.\""), ),
        MAP(PUSH RULE("b", "must", "Push to a branch."), ),
        MAP(PUSH RULE("b", "must", "Push to main."), "links: [{from: b, to: a, kind: overrides}]"),
        MAP(PUSH "{id: b, kind: must, text: Push to main., 'off': true}", ),
        MAP(ROUTED("time.now"), ),
        MAP(PUSH, ) "---\n{type: map, name: n, rules: [" RULE("b", "must", "Push to main.") "]}",
    };
    AUTO_BOX struct sandbox *box = sandbox_open();
    for (size_t i = 0; i < COUNT(maps); i++)
        expect_findings(box, maps[i], "");
}

Test(check, a_costly_map_points_at_its_longest_rule)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    expect_findings(box, sandbox_format(box, MAP(PUSH RULE("b", "must", "x%06100d"), ), 0),
                    "warning costly b");
}

Test(check, the_starters_are_clean)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    expect_contains(levi_ok(box, "list", "map"), "patch-review");
    struct program *check = levi(box, "check");
    expect_same(expect_ok(check), "");
    expect_contains(check->err, "0 errors, 0 warnings");
}

Test(check, a_persona_is_checked_with_its_maps)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    desk_import(box, MAP(PUSH, ) BESIDE(RULE("b", "must", "Push to main.")));
    expect_contains(expect_failure(levi(box, "check", "persona", "p"), 1, "2 errors"),
                    "map m, rule a: error: contradicts b (MUST: Push to main.) in map \"n\", which "
                    "p also loads; remove one [contradiction]\n");
    expect_failure(levi(box, "check"), 1, "2 errors");
    expect_same(levi_ok(box, "check", "persona", "guide"), "");
    expect_failure(levi(box, "check", "map"), 2, "both TYPE and NAME");
    expect_failure(levi(box, "check", "map", "absent"), 1, "absent");
}
