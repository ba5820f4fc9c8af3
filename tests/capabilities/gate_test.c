/* Tools that stand for others, calls side by side, allowances and guards. */
#include <signal.h>

#include "tests/cli/asking.h"
#include "tests/panels/desk.h"

#define NAP                                                                                        \
    "{type: functioncall, name: nap, description: Rests.,"                                         \
    " executor: {kind: adapter, ref: time.wait, config: {seconds: 0}}}"
#define CAREFUL                                                                                    \
    "{type: functioncall, name: careful, consequence: consequential,"                              \
    " executor: {kind: adapter, ref: time.now}}"
#define KEEP                                                                                       \
    "{type: functioncall, name: keep, consequence: routine,"                                       \
    " executor: {kind: client, ref: save_persona}}"

static void add(struct sandbox *box, const char *yaml)
{
    expect_ok(levi_piped(box, yaml, "import", "--trust", "--replace", "-"));
}

Test(gate, fixed_arguments_are_neither_offered_nor_taken_from_the_caller)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    add(box, NAP);
    add_persona(box, "functioncalls: [nap]");
    mock_call(box->mock, "nap", "{\"seconds\":200}", "nap", "{}");
    mock_say(box->mock, "Rested.");
    levi_ok(box, "ask", "-p", "p", "Go");

    expect_contains(mock_chat(box->mock, 1)->body.data, "Rests.");
    expect_lacks(mock_chat(box->mock, 1)->body.data, "seconds");
    expect_contains(mock_chat(box->mock, 2)->body.data, "Not done: fix the arguments and call nap");
    expect_contains(mock_tool_result(mock_chat(box->mock, 2)), "Waited 0 s.");
}

Test(gate, another_name_escapes_no_restriction)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    add(box, NAP "\n---\n{type: map, name: m, rules: [{kind: never, text: X, blocks: [time.wait]}]}"
                 "\n---\n{type: persona, name: blocked, functioncalls: [nap], maps: [m]}"
                 "\n---\n{type: persona, name: denied, functioncalls: [nap],"
                 " capabilities: {mode: deny, tools: [time.wait]}}"
                 "\n---\n{type: persona, name: allowed, functioncalls: [nap],"
                 " capabilities: {mode: allow, tools: [nap]}}");

    expect_failure(levi(box, "call", "--as", "blocked", "nap"), 1, "time.wait is blocked");
    expect_failure(levi(box, "call", "--as", "denied", "nap"), 1, "does not allow time.wait");
    expect_contains(levi_ok(box, "call", "--as", "allowed", "nap"), "Waited");
}

Test(gate, another_name_can_make_a_built_in_heavier_but_not_lighter)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    add(box, CAREFUL "\n---\n" KEEP);
    expect_failure(levi(box, "call", "careful"), 1, "needs the operator's yes");
    expect_contains(levi_ok(box, "call", "--yes", "careful"), "utc");

    expect_failure(levi(box, "call", "keep"), 1, "live only while the persona deck is open");
    levi_ok(box, "call", "-p", "guide", "set_persona_field",
            "{\"field\":\"prompt\",\"value\":\"New.\"}");
    expect_failure(levi(box, "call", "-p", "guide", "keep"), 1, "to save persona \"guide\" needs");
}

Test(gate, an_imported_functioncall_is_inert_until_approved)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    expect_ok(levi_piped(box, NAP, "import", "-"));
    expect_failure(levi(box, "call", "nap"), 1, "levi approve functioncall nap");
    levi_ok(box, "approve", "--yes", "functioncall", "nap");
    expect_contains(levi_ok(box, "call", "nap"), "Waited");
}

Test(gate, routine_calls_run_side_by_side_and_answer_in_order)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    add_persona(box, "functioncalls: [time.now, time.wait]");
    mock_call(box->mock, "time_wait", "{\"seconds\":200}", "time_now", "{}");
    struct program *program = levi_start(box, NULL, "ask", "-p", "p", "Go");
    expect_rows(box, "SELECT data ->> 'tool' FROM events WHERE kind = 'result'", "time_now");
    program_signal(program, SIGINT);
    program_wait(program);

    int next = mock_say(box->mock, "Well.");
    levi_ok(box, "ask", "--continue", "And?");
    const char *sent = mock_chat(box->mock, next)->body.data;
    expect_contains(sent, "the operator cancelled it");
    expect_contains(strstr(sent, "the operator cancelled it"), "utc");
}

Test(gate, a_call_that_holds_waits_for_those_before_it)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    add(box, CAREFUL);
    add_persona(box, "functioncalls: [careful, time.now, time.wait]");
    mock_call(box->mock, "time_wait", "{\"seconds\":0.05}", "careful", "{}", "time_now", "{}");
    mock_say(box->mock, "Done.");
    levi_ok(box, "ask", "--yes", "-p", "p", "Go");
    expect_rows(box, "SELECT group_concat(kind) FROM events WHERE kind IN ('call', 'result')",
                "call,result,call,result,call,result");
}

Test(gate, only_allow_covers_a_change_to_authority)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    levi_ok(box, "call", "-p", "critic", "--as", "guide", "bind_toolbank", "{\"name\":\"clock\"}");
    expect_failure(levi(box, "call", "-p", "critic", "--yes", "save_persona"), 1,
                   "--allow authority");
    expect_failure(levi(box, "call", "-p", "critic", "--allow", "private", "save_persona"), 1,
                   "--allow authority");
    expect_failure(levi(box, "call", "--allow", "all", "time.now"), 2, "not \"all\"");
    levi_ok(box, "call", "-p", "critic", "--allow", "private,authority", "save_persona");
    expect_rows(box, "SELECT answer FROM holds", "--allow");
}

static struct hud *careful_hud(struct sandbox *box)
{
    add(box, CAREFUL);
    add_persona(box, "functioncalls: [careful]");
    struct hud *hud = hud_start(box, 80, 24, "-p", "p");
    mock_call(box->mock, "careful", "{}", "careful", "{}");
    mock_say(box->mock, "Twice.");
    submit(hud, "Go");
    expect_text(hud, "A allow for this conversation");
    press(hud, "A");
    expect_text(hud, "Twice.");
    expect_rows(box, "SELECT answer FROM holds", "yes\nallowance");
    return hud;
}

Test(gate, an_allowance_ends_with_the_conversation)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    AUTO_HUD struct hud *hud = careful_hud(box);
    mock_call(box->mock, "careful", "{}");
    press(hud, "ctrl+n");
    expect_no_text(hud, "Twice.");
    submit(hud, "Again");
    expect_question(hud);
}

Test(gate, an_allowance_ends_when_the_tool_changes)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    AUTO_HUD struct hud *hud = careful_hud(box);
    add(box, "{type: functioncall, name: careful, consequence: consequential,"
             " executor: {kind: adapter, ref: time.wait, config: {seconds: 0}}}");
    mock_call(box->mock, "careful", "{}");
    submit(hud, "Again");
    expect_question(hud);
}

Test(gate, a_save_cannot_be_allowed_for_the_conversation)
{
    AUTO_BOX struct sandbox *box = desk_open();
    AUTO_HUD struct hud *hud = desk_hud(box);
    mock_call(box->mock, "set_persona_field", NEW_PROMPT, "save_persona", "{}");
    mock_say(box->mock, "Understood.");
    submit(hud, "Be sillier.");
    expect_question(hud);
    expect_no_text(hud, "allow for");
    press(hud, "ctrl+g A n");
    expect_rows(box, "SELECT answer FROM holds", "no");
}

Test(gate, a_prompt_on_the_command_line_offers_the_allowance)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    add(box, CAREFUL);
    add_persona(box, "functioncalls: [careful]");
    mock_call(box->mock, "careful", "{}", "careful", "{}");
    mock_say(box->mock, "Twice.");
    AUTO_HUD struct hud *tty = levi_on_tty(box, 100, 24, "ask", "-p", "p", "Go");
    expect_text(tty, "a for this conversation");
    press(tty, "a enter");
    expect_exit(tty, 0);
    expect_rows(box, "SELECT answer FROM holds", "yes\nallowance");
}

Test(gate, a_restriction_with_a_star_binds_every_tool_that_it_matches)
{
    static const char *const limits[] = {"capabilities: {mode: deny, tools: ['time.*']}",
                                         "capabilities: {mode: deny, tools: ['time_*']}",
                                         "capabilities: {mode: allow, tools: ['math.*']}",
                                         "maps: [blocking]", "maps: [denying]"};
    AUTO_BOX struct sandbox *box = sandbox_open();
    add(box,
        NAP "\n---\n{type: map, name: denying, capabilities: {mode: deny, tools: ['time.*']}}");
    struct program *import = levi_piped(
        box, "{type: map, name: blocking, rules: [{kind: never, text: X, blocks: ['time.*']}]}",
        "import", "-");
    expect_lacks(import->err, "there is no tool");
    for (size_t i = 0; i < COUNT(limits); i++) {
        add(box, sandbox_format(
                     box, "{type: persona, name: p, functioncalls: [time.now, nap, math.eval], %s}",
                     limits[i]));
        expect_failure(levi(box, "call", "--as", "p", "time.now"), 1, "do without it");
        expect_failure(levi(box, "call", "--as", "p", "nap"), 1, "do without it");
        levi_ok(box, "call", "--as", "p", "math.eval", "{\"expression\":\"1\"}");
    }
}

Test(gate, a_star_grants_only_a_family_and_a_service_takes_the_name)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    add(box, NAP);
    struct program *import = levi_piped(
        box, "{type: persona, name: p, functioncalls: ['time.*', 'na*']}", "import", "-");
    expect_contains(import->err, "\"na*\" gives nothing");
    levi_ok(box, "call", "--as", "p", "time.now");
    expect_failure(levi(box, "call", "--as", "p", "nap"), 1, "none of the toolbanks");
    add(box, "{type: service, name: time, command: [cat], retired: true}");
    expect_failure(levi(box, "call", "--as", "p", "time.now"), 1, "none of the toolbanks");
}

Test(gate, the_prompt_shows_no_key)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    sandbox_set(box, "GROQ_API_KEY", "a-value-to-hide");
    add(box,
        "{type: functioncall, name: t, executor: {kind: command, config: {argv: [echo, '{x}']}}}");
    AUTO_HUD struct hud *tty = levi_on_tty(box, 80, 24, "call", "t", "{\"x\":\"a-value-to-hide\"}");
    expect_text(tty, "Allow it?");
    expect_no_text(tty, "a-value-to-hide");
}
