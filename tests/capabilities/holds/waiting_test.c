/* Holds raised in `levi serve`, answered by `levi holds`. */
#include "tests/capabilities/holds/asking.h"
#include "tests/capabilities/memory/remember.h"
#include "tests/support/dice.h"

#define ANSWERS "SELECT answer FROM holds ORDER BY id"
#define OFFERS "SELECT key FROM state WHERE key LIKE 'hold %'"

Test(stored_holds, one_is_listed_shown_and_allowed_once)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    AUTO_SERVED struct served *served = kit_serve(box, NULL);
    expect_same(levi_ok(box, "holds", "--json"), "[]\n");
    struct answer *call = kit_hold(served, 1, "sweep");
    expect_contains(levi_ok(box, "holds"), "mcp:client (for app:shop) wants to call deed");
    expect_contains(levi_ok(box, "holds", "1"), "\"sweep\"");
    AUTO_JSON cJSON *list = json_parse(levi_ok(box, "holds", "--json"), NULL);
    expect_json(json_get(json_get(json_first(list), "shown"), "arguments"), "{\"what\":\"sweep\"}");
    cr_assert_null(sandbox_read(box, "deeds"));

    levi_ok(box, "holds", "1", "yes");
    expect_contains(kit_text(call), "\"ok\":true");
    expect_failure(levi(box, "holds", "1", "yes"), 1, "already answered: yes");
    expect_same(sandbox_read(box, "deeds"), "sweep\n");
    expect_same(levi_ok(box, "holds"), "");
    expect_contains(levi_ok(box, "runs", "1"), " with `levi holds` on ");
}

Test(stored_holds, a_no_carries_its_reason)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    AUTO_SERVED struct served *served = kit_serve(box, NULL);
    struct answer *call = kit_hold(served, 1, "sweep");
    expect_failure(levi(box, "holds", "1", "maybe"), 2, "yes, or no");
    expect_failure(levi(box, "holds", "1", "yes", "but"), 2, "yes, or no");
    expect_failure(levi(box, "holds", "first"), 2, "number");
    expect_failure(levi(box, "holds", "2", "no"), 1, "there is no hold 2");
    levi_ok(box, "holds", "1", "no", "not", "today");
    expect_same(kit_text(call), "Not done: the operator said no: not today");
    cr_assert_null(sandbox_read(box, "deeds"));
}

Test(stored_holds, one_expires_and_says_so)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    expect_failure(levi(box, "serve", "--listen", "127.0.0.1:0", "--patience", "0"), 2, "seconds");
    AUTO_SERVED struct served *served = kit_serve(box, WORDS("--patience", "0.05"));
    expect_contains(
        kit_text(kit_send(served, "tools/call", DEED, "\"arguments\":{\"what\":\"x\"}")),
        "Not done: the hold expired");
    expect_rows(box, ANSWERS, "expired");
    expect_failure(levi(box, "holds", "1", "yes"), 1, "it has expired");
}

Test(stored_holds, one_whose_caller_left_is_withdrawn)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    AUTO_SERVED struct served *served = kit_serve(box, NULL);
    answer_leave(kit_hold(served, 1, "sweep"));
    expect_rows(box, ANSWERS, "withdrawn");
    expect_failure(levi(box, "holds", "1", "yes"), 1, "withdrew");
    kit_hold(served, 2, "dust");
    levi_ok(box, "key", "shop", "--revoke");
    expect_rows(box, ANSWERS, "withdrawn\nwithdrawn");
}

Test(stored_holds, one_whose_process_died_is_not_offered)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    AUTO_SERVED struct served *served = kit_serve(box, NULL);
    kit_hold(served, 1, "sweep");
    program_signal(served->program, SIGKILL);
    program_wait(served->program);
    expect_same(levi_ok(box, "holds"), "");
    expect_failure(levi(box, "holds", "1", "yes"), 1, "has ended");
    AUTO_SERVED struct served *next = served_start(box, NULL);
    expect_rows(next->box, ANSWERS, "withdrawn");
    expect_rows(box, OFFERS, "");
}

Test(stored_holds, the_gate_checks_again)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    AUTO_SERVED struct served *served = kit_serve(box, NULL);
    struct answer *call = kit_hold(served, 1, "sweep");
    kit_change_deed(box, "description: Something else.");
    levi_ok(box, "holds", "1", "yes");
    expect_contains(kit_text(call), "changed while this waited");

    call = kit_hold(served, 2, "sweep");
    sandbox_query(box, "UPDATE holds SET shown = replace(shown, 'sweep', '[purged]')");
    levi_ok(box, "holds", "2", "yes");
    expect_contains(kit_text(call), "shown something else");

    call = kit_hold(served, 3, "sweep");
    desk_import(box, "{type: app, name: shop, permissions: ['adapters:time.now']}");
    levi_ok(box, "holds", "3", "yes");
    expect_contains(kit_text(call), "no tool");
    cr_assert_null(sandbox_read(box, "deeds"));
}

Test(stored_holds, a_number_is_never_used_again)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    AUTO_SERVED struct served *served = kit_serve(box, NULL);
    struct answer *call = kit_hold(served, 1, "sweep");
    sandbox_query(box, "DELETE FROM holds");
    desk_import(box, "{type: map, name: news}");
    expect_contains(kit_text(call), "no longer in the store");
    kit_hold(served, 2, "dust");
}

Test(stored_holds, of_answers_at_once_exactly_one_counts)
{
    enum { ROUNDS = 6, RIVALS = 4 };
    AUTO_BOX struct sandbox *box = sandbox_open();
    AUTO_SERVED struct served *served = kit_serve(box, NULL);
    struct dice dice = {9};
    AUTO_BUF struct buf deeds = {0};
    for (int id = 1; id <= ROUNDS; id++) {
        const char *number = sandbox_format(box, "%d", id), *words[RIVALS], *winner = NULL;
        struct answer *call = kit_hold(served, id, number);
        struct program *rivals[RIVALS];
        for (size_t i = 0; i < RIVALS; i++) {
            words[i] = dice_roll(&dice, 2) ? "yes" : "no";
            rivals[i] = levi_start(box, NULL, "holds", number, words[i]);
        }
        for (size_t i = 0; i < RIVALS; i++) {
            if (program_wait(rivals[i])->status) {
                expect_contains(rivals[i]->err, "already answered");
                continue;
            }
            cr_assert_null(winner);
            winner = words[i];
        }
        cr_assert_not_null(winner);
        expect_contains(kit_text(call), text_same(winner, "yes") ? "\"ok\":true" : "said no");
        if (text_same(winner, "yes"))
            buf_format(&deeds, "%d\n", id);
    }
    expect_same(sandbox_read(box, "deeds"), deeds.data);
}

Test(stored_holds, a_command_that_an_agent_runs_cannot_answer)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    AUTO_SERVED struct served *served = kit_serve(box, NULL);
    kit_hold(served, 1, "sweep");
    sandbox_script(box, "agree",
                   sandbox_format(box, "unset LEVI_DEPTH; LEVI_HOME='%s' '%s' holds 1 yes",
                                  box->levi_home, box->levi));
    desk_import(box, "{type: functioncall, name: agree, consequence: routine,"
                     " executor: {kind: command, ref: ~/agree}}\n---\n"
                     "{type: toolbank, name: kit, published: true, tools: [deed, agree]}");
    served_app(served, "other", "adapters:agree");
    expect_contains(kit_text(kit_send(served, "tools/call", "agree", "")), "only the operator");
    expect_failure(sandbox_shell(box, "LEVI_DEPTH=1 levi holds 1 yes"), 1, "only the operator");
    expect_rows(box, "SELECT count(*) FROM holds WHERE answer IS NULL", "1");
}

Test(stored_holds, a_guarded_one_needs_its_allow_or_a_person)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    AUTO_SERVED struct served *served = kit_serve(box, NULL);
    desk_import(box, "{type: toolbank, name: kit, published: true, tools: [web.fetch]}");
    served_app(served, "reader", "adapters:web.fetch");
    mock_route(box->mock, "/page", (struct mock_reply){.body = "Inside."});
    const char *page =
        sandbox_format(box, "\"arguments\":{\"url\":\"%s/page\"}", mock_origin(box->mock));
    struct answer *call = kit_send(served, "tools/call", "web_fetch", page);
    answer_until(call, "Waiting for the operator");
    expect_contains(levi_ok(box, "holds"), "(guarded)");
    expect_failure(levi(box, "holds", "1", "yes"), 1, "--allow private");
    expect_failure(levi(box, "holds", "1", "yes", "--allow", "secrets"), 1, "--allow private");
    levi_ok(box, "holds", "1", "yes", "--allow", "private");
    expect_contains(kit_text(call), "Inside.");

    call = answer_until(kit_send(served, "tools/call", "web_fetch", page), "Waiting");
    AUTO_HUD struct hud *tty = levi_on_tty(box, 80, 24, "holds", "2", "yes");
    expect_text(tty, "this involves a private address");
    expect_text(tty, "Allow it?");
    submit(tty, "y");
    expect_exit(tty, 0);
    expect_contains(kit_text(call), "Inside.");
}

Test(stored_holds, a_grave_one_needs_the_code)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    const char *secret = remember_enrol(box);
    AUTO_SERVED struct served *served = kit_serve(box, NULL);
    kit_change_deed(box, "consequence: grave");
    struct answer *call = kit_hold(served, 1, "raze");
    expect_failure(levi(box, "holds", "1", "yes"), 1, "grave");
    AUTO_HUD struct hud *tty = levi_on_tty(box, 80, 24, "holds", "1", "yes");
    expect_text(tty, "code:");
    submit(tty, remember_code(box, secret, 1));
    expect_text(tty, "Allow it?");
    submit(tty, "y");
    expect_contains(kit_text(call), "\"ok\":true");
    expect_same(sandbox_read(box, "deeds"), "raze\n");
}

Test(stored_holds, one_app_cannot_bury_the_rest)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    AUTO_SERVED struct served *served = kit_serve(box, NULL);
    const char *arguments = "\"arguments\":{\"what\":\"x\"}";
    for (int i = 0; i < 100; i++)
        kit_send(served, "tools/call", DEED, arguments);
    expect_rows(box, "SELECT count(*) FROM state WHERE key LIKE 'hold %'", "100");
    expect_contains(kit_text(kit_send(served, "tools/call", DEED, arguments)), "the limit");
    served_app(served, "other", "adapters:deed");
    struct answer *call = kit_hold(served, 102, "sweep");
    levi_ok(box, "holds", "102", "yes");
    expect_contains(kit_text(call), "\"ok\":true");
}

Test(stored_holds, one_from_an_automation_names_it)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    AUTO_SERVED struct served *served = kit_serve(box, NULL);
    desk_import(
        box, "{type: automation, name: tidy, runtime: server, trigger: {type: webhook, props:"
             " {app: shop}}, actions: [{type: tool, props: {tool: deed, arguments: {what: sweep}}},"
             " {type: ask, props: {persona: maid, message: Go on.}}]}\n---\n"
             "{type: persona, name: maid, functioncalls: [deed]}");
    mock_call(box->mock, DEED, "{\"what\":\"dust\"}");
    mock_say(box->mock, "Done.");
    expect_status(served_post(served, "/hooks/tidy", "{}"), 202);
    expect_rows(box, OFFERS, "hold 1");
    expect_contains(levi_ok(box, "holds"), "  automation:tidy wants to call deed");
    levi_ok(box, "holds", "1", "yes");
    expect_rows(box, OFFERS, "hold 2");
    expect_contains(levi_ok(box, "holds"), "maid (for automation:tidy) wants to call deed");
    levi_ok(box, "holds", "2", "yes");
    mock_chat(box->mock, 2);
    expect_same(sandbox_read(box, "deeds"), "sweep\ndust\n");
}

Test(stored_holds, a_restore_revives_none)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    AUTO_SERVED struct served *served = kit_serve(box, NULL);
    struct answer *call = kit_hold(served, 1, "sweep");
    levi_ok(box, "backup", "then.db");
    levi_ok(box, "holds", "1", "no");
    expect_contains(kit_text(call), "said no");
    levi_ok(box, "restore", "then.db");
    expect_same(levi_ok(box, "holds"), "");
    expect_failure(levi(box, "holds", "1", "yes"), 1, "does not wait");
}
