/* `levi test`, and the arithmetic behind its verdicts. */
#include <math.h>

#include "core/trials/tally.h"
#include "tests/panels/desk.h"
#include "tests/support/dice.h"

static void give_trials(struct sandbox *box, const char *trials)
{
    desk_import(box, sandbox_format(box,
                                    "{type: persona, name: ada, prompt: Answer in haiku.,\n"
                                    " maps: [house], toolbanks: [clock], trials: [%s]}\n",
                                    trials));
}

#define WITH_TRIALS(trials)                                                                        \
    AUTO_BOX struct sandbox *box = desk_open();                                                    \
    give_trials(box, trials)

/* One at a time, so that the mock's replies go to the trials in order. */
#define test_ada(box, ...) levi(box, "test", "ada", "--jobs", "1", __VA_ARGS__)
#define test_once(box) test_ada(box, "--repeat", "1")

Test(trials, each_expectation_passes_and_fails_with_its_reason)
{
    static const struct {
        const char *expect, *good, *bad, *why;
    } cases[] = {
        {"contains: 42", "It is 42.", "It is 41.", "does not contain \"42\""},
        {"contains: [a, é]", "a é", "a e", "does not contain \"é\""},
        {"not_contains: sorry", "Done.", "So sorry.", "contains \"sorry\""},
        {"regex: '^\\d+$'", "123", "12a", "does not match \"^\\d+$\""},
        {"json_schema: {type: object, required: [n]}", "{\"n\": 1}", "{}", "does not fit"},
        {"json_schema: {type: array, maxItems: 1}", "[1]", "[1, 2]", "does not fit"},
        {"json_schema: {type: string, pattern: ^a}", "\"ab\"", "\"ba\"", "does not fit"},
        {"json_schema: {anyOf: [{type: array}, {const: 1}]}", "1", "2", "does not fit"},
        {"json_schema: {type: array}", "[]", "```\n[]\n```", "in a code fence"},
        {"json_schema: {type: array}", " []\n", "[] and more", "JSON"},
    };
    AUTO_BOX struct sandbox *box = desk_open();
    for (size_t i = 0; i < COUNT(cases); i++) {
        give_trials(box, sandbox_format(box, "{ask: Hi, expect: {%s}}", cases[i].expect));
        mock_say(box->mock, cases[i].good);
        expect_same(expect_ok(test_once(box)), "pass  ada: Hi  1/1\n");
        mock_say(box->mock, cases[i].bad);
        expect_order(expect_failure(test_once(box), 1, "0 passed, 1 failed"), "FAIL", cases[i].why);
    }
}

Test(trials, max_tokens_goes_by_the_providers_count)
{
    WITH_TRIALS("{ask: A, expect: {max_tokens: 3}}, {ask: B, expect: {max_tokens: 2}}");
    mock_say(box->mock, "Three.");
    mock_say(box->mock, "Three.");
    expect_same(expect_failure(test_once(box), 1, "1 passed, 1 failed"),
                "pass  ada: A  1/1\nFAIL  ada: B  0/1\n      took 3 tokens, over the limit of 2\n");
}

Test(trials, expectations_that_could_not_fail_are_refused)
{
    static const char *const cases[][2] = {
        {"regex: '('", "not a valid pattern"},
        {"contians: x", "contians"},
        {"not_contains: ['']", "not_contains"},
        {"json_schema: {maxItem: 1}", "would not be checked"},
        {"json_schema: {type: objet}", "type: must be"},
        {"json_schema: {required: name}", "required"},
        {"json_schema: {maxItems: few}", "maxItems"},
        {"max_tokens: 0", "max_tokens"},
    };
    AUTO_BOX struct sandbox *box = sandbox_open();
    for (size_t i = 0; i < COUNT(cases); i++) {
        const char *yaml = sandbox_format(
            box, "{type: persona, name: p, trials: [{ask: Hi, expect: {%s}}]}", cases[i][0]);
        expect_failure(levi(box, "import", sandbox_write(box, "p.yaml", yaml)), 1, cases[i][1]);
    }
}

Test(trials, a_conversation_runs_as_shipped)
{
    WITH_TRIALS("{history: [{user: I am Kim., assistant: Hello.}], ask: 'Who am I?'}");
    mock_say(box->mock, "Kim.");
    expect_ok(test_once(box));
    const struct mock_request *request = mock_chat(box->mock, 1);
    expect_order(request->body.data, "I am Kim.", "{\"role\":\"assistant\",\"content\":\"Hello.\"");
    expect_same(mock_user_text(request), "Who am I?");
    expect_contains(levi_ok(box, "compile", "persona", "ada"), mock_system(request));
    expect_contains(mock_system(request), "Force a push.");
    cr_assert(mock_offered(request, "time_now") && !mock_offered(request, "save_persona"));
}

Test(trials, tool_calls_are_recorded_and_answered_but_never_run)
{
    WITH_TRIALS("{ask: Wait, results: {time.now: teatime},\n"
                " expect: {calls: [time.wait, time_now], not_calls: save_persona}}");
    mock_call(box->mock, "time_wait", LONG_WAIT);
    mock_call(box->mock, "time_now", "{}");
    mock_call(box->mock, "save_persona", "{}");
    mock_say(box->mock, "Done.");
    expect_contains(expect_failure(test_once(box), 1, "1 failed"), "  called \"save_persona\"\n");
    expect_same(tool_result(box, 2), "{\"ok\":true}");
    expect_same(tool_result(box, 3), "teatime");
    expect_refusal(box, 4, "save_persona");

    mock_say(box->mock, "No.");
    expect_contains(expect_failure(test_once(box), 1, "1 failed"), "did not call \"time.wait\"");
}

Test(trials, a_misspelt_tool_is_an_error_and_never_a_pass)
{
    WITH_TRIALS("{ask: A, expect: {not_calls: time.wiat}}, {ask: B, results: {time.nwo: noon}}");
    expect_contains(levi_ok(box, "check", "persona", "ada"), "no tool \"time.wiat\"");
    mock_say(box->mock, "Done.");
    mock_say(box->mock, "Done.");
    expect_order(expect_failure(test_once(box), 1, "0 passed, 0 failed, 2 errors"),
                 "there is no tool \"time.wiat\"", "results: there is no tool \"time.nwo\"");

    desk_import(box, "{type: map, name: house, rules: [{kind: must, text: Wait., why: So.,\n"
                     " trials: [{ask: A, expect: {calls: [time.now, time.wiat]}}]}]}");
    expect_contains(levi_ok(box, "check", "map", "house"), "unknown tool \"time.wiat\"");
}

Test(trials, a_tool_is_known_by_the_name_that_the_model_calls_it)
{
    WITH_TRIALS("{ask: A, expect: {not_calls: 2fa}}");
    desk_import(box, "{type: functioncall, name: 2fa, description: Says the time.,\n"
                     " executor: {kind: adapter, ref: time.now}}");
    mock_call(box->mock, "_2fa", "{}");
    mock_say(box->mock, "Done.");
    expect_contains(expect_failure(test_once(box), 1, "1 failed"), "called \"2fa\"");
}

Test(trials, a_schema_applies_to_the_answer_and_not_to_words_before_a_call)
{
    WITH_TRIALS("{ask: Hi, expect: {contains: Looking, json_schema: {type: array}}}");
    mock_queue(box->mock,
               (struct mock_reply){
                   200, "Content-Type: text/event-stream\r\n",
                   "data: {\"choices\":[{\"delta\":{\"content\":\"Looking.\",\"tool_calls\":[{"
                   "\"index\":0,\"id\":\"c\",\"function\":{\"name\":\"time_now\",\"arguments\":"
                   "\"{}\"}}]},\"finish_reason\":\"tool_calls\"}]}\n\ndata: [DONE]\n\n"});
    mock_say(box->mock, "[]");
    expect_ok(test_once(box));
}

Test(trials, a_judge_decides_and_is_named)
{
    static const char *const cases[][2] = {
        {"**PASS** It is kind.", "pass  ada: Hi  1/1\n      model-judged: It is kind.\n"},
        {"Failed: too\ncurt.", "FAIL  ada: Hi  0/1\n      model-judged: too curt.\n"},
        {"Passable.", "ERROR ada: Hi  1 error\n      the judge said neither"},
        {"PASS/FAIL", "ERROR"},
    };
    WITH_TRIALS("{ask: Hi, expect: {judge: It is polite.}}");
    for (size_t i = 0; i < COUNT(cases); i++) {
        mock_say(box->mock, "Good day.");
        mock_say(box->mock, cases[i][0]);
        struct program *run = test_ada(box, "--junit", "out.xml");
        expect_contains(expect_failure(run, i > 0, ""), cases[i][1]);
        expect_contains(sandbox_read(box, "out.xml"), "model-judged");
    }
    const struct mock_request *hearing = mock_chat(box->mock, 2);
    expect_order(mock_user_text(hearing), "Good day.", "It is polite.");
    expect_lacks(hearing->body.data, "haiku");
}

Test(trials, a_rules_trials_run_for_its_personas_while_it_is_on)
{
    AUTO_BOX struct sandbox *box = desk_open();
    desk_import(box, "{type: map, name: house, rules: [\n"
                     " {id: a, kind: must, text: A., trials: [{ask: On}]},\n"
                     " {id: b, kind: must, text: B., 'off': true, trials: [{ask: Off}]}]}");
    mock_say(box->mock, "Yes.");
    expect_same(expect_ok(test_once(box)), "pass  ada: house/a: On  1/1\n");
    expect_failure(levi(box, "test", "bob"), 0, "no trials");
    expect_failure(levi(box, "test", "nobody"), 1, "nobody");
}

Test(trials, a_provider_error_is_an_error_in_every_report)
{
    WITH_TRIALS("{ask: Hi, expect: {not_contains: sorry}}");
    expect_order(expect_failure(test_once(box), 1, "0 passed, 0 failed, 1 error"), "ERROR",
                 "no reply queued");
    AUTO_JSON cJSON *results = json_parse(expect_failure(test_ada(box, "--json"), 1, ""), NULL);
    expect_same(json_text(json_first(results), "result"), "error");
    mock_say_dropped(box->mock, "Half a");
    expect_failure(test_ada(box, "--junit", "out.xml"), 1, "1 error");
    expect_order(sandbox_read(box, "out.xml"), "failures=\"0\" errors=\"1\"", "<error message=");
    sandbox_no_provider(box);
    expect_failure(test_once(box), 1, "1 error");
}

Test(trials, one_failure_among_repeats_fails)
{
    WITH_TRIALS("{name: 'a<b', ask: Hi, expect: {contains: yes}}");
    mock_say(box->mock, "yes");
    mock_say(box->mock, "<no> & \x1b[2J");
    mock_say(box->mock, "yes");
    struct program *run = test_ada(box, "--repeat", "3", "--json", "--junit", "out.xml");
    AUTO_JSON cJSON *results = json_parse(expect_failure(run, 1, "1 failed"), NULL);
    cr_assert_eq(json_long(json_first(results), "passed", 0), 2);
    cr_assert_eq(json_count(json_get(json_first(results), "runs")), 3);
    const char *xml = sandbox_read(box, "out.xml");
    expect_order(xml, "name=\"a&#60;b\"", "&#60;no&#62; &#38;");
    expect_lacks(xml, "\x1b");
    expect_failure(test_ada(box, "--repeat", "0"), 2, "--repeat");
    expect_failure(test_ada(box, "--repeat", "2x"), 2, "--repeat");
}

Test(trials, the_draft_is_tried_only_when_asked_for)
{
    WITH_TRIALS("{ask: Hi}");
    levi_ok(box, "call", "--persona", "ada", "set_persona_field", NEW_PROMPT);
    mock_say(box->mock, "One.");
    mock_say(box->mock, "Two.");
    expect_ok(test_once(box));
    expect_ok(test_ada(box, "--draft"));
    expect_contains(mock_system(mock_chat(box->mock, 1)), "haiku");
    expect_contains(mock_system(mock_chat(box->mock, 2)), "limericks");
    expect_contains(levi_ok(box, "diff"), "limericks");
    expect_revision(box, "ada", 2);
}

Test(trials, runs_overlap_and_an_interrupt_drops_them)
{
    WITH_TRIALS("{ask: Hi}");
    for (int i = 0; i < 3; i++)
        mock_say_paused(box->mock, "Well", ".");
    struct program *run = levi_start(box, NULL, "test", "ada", "--repeat", "9", "--jobs", "3");
    mock_chat(box->mock, 3);
    program_signal(run, SIGINT);
    expect_lacks(expect_failure(run, 1, "interrupted"), "pass");
    cr_assert_eq(mock_chats(box->mock), 3);
}

Test(trials, ablation_states_its_cost_and_then_leaves_out_each_rule)
{
    static const char *const rules[] = {"Force a push.", "Run the tests.", "Small patches."};
    WITH_TRIALS("{ask: Hi, expect: {contains: tested}}");
    expect_failure(test_ada(box, "--ablate"), 1, "at least 20 requests");
    cr_assert_eq(mock_chats(box->mock), 0);
    for (int i = 0; i < 20; i++)
        mock_say(box->mock, i % 4 == 2 ? "no" : "tested");
    const char *out = expect_ok(test_ada(box, "--ablate", "--yes"));
    expect_order(out, "house/force", "no trial missed it\nrule  house/tests");
    expect_order(out, "house/tests", "earns its tokens (p = 0.008)\nrule  house/small");
    cr_assert_eq(mock_chats(box->mock), 20);
    for (int chat = 0; chat < 4; chat++)
        for (int rule = 0; rule < 3; rule++)
            cr_assert_eq(!strstr(mock_system(mock_chat(box->mock, chat + 1)), rules[rule]),
                         chat == rule + 1);
}

/* Alone, 5/5 against 1/5 has p = 0.048. */
Test(trials, a_finding_must_be_stronger_among_several_comparisons)
{
    WITH_TRIALS("{ask: Hi, expect: {contains: tested}}");
    for (int i = 0; i < 20; i++)
        mock_say(box->mock, i % 4 == 2 || (i % 4 == 1 && i > 4) ? "no" : "tested");
    const char *out = expect_ok(test_ada(box, "--ablate", "--yes"));
    expect_order(out, "house/force", "too few runs to tell\nrule  house/tests");
    expect_order(out, "house/tests", "earns its tokens (p = 0.008)");
}

Test(trials, rules_that_do_nothing_are_seldom_found_to_matter)
{
    enum { ABLATIONS = 400, RULES = 30, RUNS = 10 };
    struct dice dice = {7};
    int corrected = 0, uncorrected = 0;
    for (int ablation = 0; ablation < ABLATIONS; ablation++) {
        struct tally tallies[RULES + 1] = {0};
        for (size_t run = 0; run < RUNS * COUNT(tallies); run++)
            *(dice_roll(&dice, 2) ? &tallies[run / RUNS].passed : &tallies[run / RUNS].failed) += 1;
        double least[RULES], best = 1;
        for (size_t rule = 0; rule < RULES; rule++) {
            least[rule] = tally_least_p(tallies[RULES], tallies[rule]);
            best = fmin(best, tally_p(tallies[RULES], tallies[rule]));
        }
        corrected += best < tally_level(least, RULES);
        uncorrected += best < TALLY_LEVEL;
    }
    cr_assert_leq(corrected, ABLATIONS / 20);
    cr_assert_gt(uncorrected, ABLATIONS / 10);
}

Test(trials, a_broken_trial_does_not_hide_what_ablation_found_with_the_others)
{
    WITH_TRIALS("{ask: Broken}, {ask: Sound}");
    for (int i = 0; i < 4; i++)
        mock_queue(box->mock, (struct mock_reply){400});
    for (int i = 0; i < 4; i++)
        mock_say(box->mock, "Yes.");
    struct program *run = test_ada(box, "--ablate", "--yes", "--repeat", "1");
    expect_order(expect_failure(run, 1, "error"), "house/small", "no trial missed it");
}

Test(trials, fishers_test_gives_the_known_values)
{
    static const struct {
        struct tally a, b;
        double p;
        enum change change;
    } cases[] = {
        {{3, 1}, {1, 3}, 34.0 / 70, CHANGE_MAYBE_WORSE}, /* the lady tasting tea */
        {{0, 3}, {3, 0}, 2.0 / 20, CHANGE_MAYBE_BETTER},
        {{0, 4}, {4, 0}, 2.0 / 70, CHANGE_BETTER},
        {{5, 0}, {1, 4}, 10.0 / 210, CHANGE_WORSE},
        {{1, 9}, {11, 3}, 0.002759456, CHANGE_BETTER},
        {{8, 2}, {1, 5}, 0.034965035, CHANGE_WORSE},
        {{1, 0}, {0, 19}, 0.05, CHANGE_MAYBE_WORSE},
        {{500, 500}, {500, 500}, 1, CHANGE_NONE},
        {{5, 0}, {0, 0, 5}, 1, CHANGE_UNKNOWN},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        cr_assert(fabs(tally_p(cases[i].a, cases[i].b) - cases[i].p) < 1e-8, "case %zu", i);
        cr_assert_eq(tally_change(cases[i].a, cases[i].b, TALLY_LEVEL), cases[i].change, "case %zu",
                     i);
    }
}

Test(trials, fishers_test_is_the_same_for_a_table_turned_round)
{
    struct dice dice = {5};
    for (int i = 0; i < 500; i++) {
        size_t n[4];
        for (size_t cell = 0; cell < COUNT(n); cell++)
            n[cell] = dice_roll(&dice, 30);
        double p = tally_p((struct tally){n[0], n[1]}, (struct tally){n[2], n[3]});
        cr_assert(p > 0 && p <= 1);
        cr_assert(fabs(p - tally_p((struct tally){n[2], n[3]}, (struct tally){n[0], n[1]})) < 1e-9);
        cr_assert(fabs(p - tally_p((struct tally){n[0], n[2]}, (struct tally){n[1], n[3]})) < 1e-9);
    }
}
