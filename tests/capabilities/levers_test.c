#include "tests/capabilities/config/office.h"
#include "tests/capabilities/memory/remember.h"
#include "tests/support/automations.h"
#include "tests/support/faults.h"
#include "tests/support/stub_mcp.h"

#define operator_pulls(box, lever, json)                                                           \
    levi(box, "call", "--json", "--yes", lever, office_json(box, json))
#define keeper_pulls(box, lever, json)                                                             \
    levi(box, "call", "--json", "--as", "keeper", "--yes", "--allow", "authority", lever,          \
         office_json(box, json))

static void import(struct sandbox *box, const char *yaml)
{
    expect_ok(levi_piped(box, yaml, "import", "--trust", "--replace", "-"));
}

static struct sandbox *with_keeper(void)
{
    struct sandbox *box = sandbox_open();
    import(box, sandbox_format(box,
                               "type: provider\nname: spare\nkind: compatible\nbase_url: %s\n"
                               "model: mock\n---\ntype: persona\nname: keeper\nfunctioncalls: "
                               "[service.retire, service.restore, mind.restore, mind.refill, "
                               "services, intent.stop, join.admit, world.rehome]\n",
                               mock_url(box->mock)));
    return box;
}

static bool is_retired(struct sandbox *box, const char *type, const char *name)
{
    return strstr(levi_ok(box, "show", type, name), "retired: true");
}

Test(levers, an_agent_restores_only_what_the_lever_retired)
{
    AUTO_BOX struct sandbox *box = with_keeper();
    stub_on_stdio(box, "modern", "");
    expect_failure(levi(box, "call", "--as", "keeper", "service.retire", "{\"name\":\"stub\"}"), 1,
                   "needs the operator's yes");
    expect_ok(keeper_pulls(box, "service.retire", "{'name':'stub'}"));
    cr_assert(is_retired(box, "service", "stub"));
    levi_ok(box, "call", "--as", "keeper", "service.restore", "{\"name\":\"stub\"}");
    cr_assert_not(is_retired(box, "service", "stub"));
    expect_failure(keeper_pulls(box, "service.restore", "{'name':'stub'}"), 1, "is not retired");

    expect_ok(operator_pulls(box, "service.retire", "{'name':'stub'}"));
    expect_failure(keeper_pulls(box, "service.restore", "{'name':'stub'}"), 1, "a person retired");
    /* Retiring it again does not make the decision the agent's. */
    expect_ok(keeper_pulls(box, "service.retire", "{'name':'stub'}"));
    expect_failure(keeper_pulls(box, "service.restore", "{'name':'stub'}"), 1, "a person retired");
    expect_ok(operator_pulls(box, "service.restore", "{'name':'stub'}"));

    /* In a chat, an agent retires things because a person asked. */
    expect_ok(keeper_pulls(box, "services", "{'action':'retire','name':'stub'}"));
    expect_failure(keeper_pulls(box, "service.restore", "{'name':'stub'}"), 1, "a person retired");
}

Test(levers, a_mind_is_retired_and_restored_as_a_service_is)
{
    AUTO_BOX struct sandbox *box = with_keeper();
    expect_ok(keeper_pulls(box, "service.retire", "{'name':'spare'}"));
    cr_assert(is_retired(box, "provider", "spare"));
    expect_ok(keeper_pulls(box, "mind.restore", "{'name':'spare'}"));
    cr_assert_not(is_retired(box, "provider", "spare"));

    import(box, "type: service\nname: spare\ncommand: [\"true\"]\n");
    expect_failure(keeper_pulls(box, "service.retire", "{'name':'spare'}"), 1, "say which");
    expect_failure(keeper_pulls(box, "service.retire", "{'name':'none'}"), 1,
                   "no service or provider is called");
    expect_ok(operator_pulls(box, "service.retire", "{'name':'spare','of':'provider'}"));
    cr_assert_not(is_retired(box, "service", "spare"));
    expect_failure(keeper_pulls(box, "mind.restore", "{'name':'spare'}"), 1, "a person retired");
}

Test(levers, those_of_minds_change_what_the_tool_would_and_are_journalled)
{
    AUTO_BOX struct sandbox *box = with_keeper();
    expect_answer(expect_ok(operator_pulls(box, "mind.check", "{'name':'spare'}")), "'spare'");
    expect_ok(operator_pulls(box, "mind.assign", "{'subject':'keeper','stall':'spare'}"));
    expect_contains(levi_ok(box, "show", "persona", "keeper"), "provider: spare");
    expect_ok(operator_pulls(box, "mind.unassign", "{'subject':'keeper'}"));
    expect_contains(levi_ok(box, "show", "persona", "keeper"), "provider: auto");
    expect_ok(operator_pulls(box, "mind.repin",
                             "{'name':'spare','price_in_per_m':2,'price_out_per_m':3}"));
    expect_contains(levi_ok(box, "show", "provider", "spare"), "price_output: 3");
    expect_ok(keeper_pulls(box, "mind.refill", "{'subject':'keeper','usd':5}"));
    expect_contains(levi_ok(box, "show", "persona", "keeper"), "cap_usd: 5");
    expect_failure(operator_pulls(box, "mind.register", "{'name':'new','provider':'ollama'}"), 1,
                   NEEDS_PERSON);
    expect_same(sandbox_query(box, "SELECT p.value ->> 'lever', p.value ->> 'by' FROM state,"
                                   " json_each(state.value) p WHERE state.key = 'pulls'"),
                "mind.check|operator\nmind.assign|operator\nmind.unassign|operator\n"
                "mind.repin|operator\nmind.refill|keeper");
}

Test(levers, rehoming_takes_everything_along_and_nothing_writes_to_the_old_store)
{
    AUTO_BOX struct sandbox *box = with_keeper();
    shell_ok(box, "mkdir -p $LEVI_HOME/projects/p; echo kept >$LEVI_HOME/projects/p/file;"
                  "echo 'grantable_builtins: []' >$LEVI_HOME/config.yaml");
    const char *there = sandbox_format(box, "%s/new home", box->home);
    const char *to = sandbox_format(box, "{'to':'%s'}", there);
    expect_failure(keeper_pulls(box, "world.rehome", to), 1, NEEDS_PERSON);
    AUTO_HUD struct hud *hud = hud_on(box, "keeper");
    expect_answer(expect_ok(operator_pulls(box, "world.rehome", to)), "LEVI_HOME");
    expect_text(hud, "has moved to");
    const char *before = sandbox_query(box, "SELECT count(*) FROM runs");
    expect_failure(levi(box, "ask", "Hi"), 1, sandbox_format(box, "has moved to %s", there));
    expect_failure(levi_piped(box, "type: map\nname: late\n", "import", "-"), 1, "has moved to");
    expect_same(sandbox_query(box, "SELECT count(*) FROM runs"), before);

    sandbox_set(box, "LEVI_HOME", there);
    expect_contains(levi_ok(box, "list", "personas"), "keeper");
    expect_same(sandbox_read(box, "new home/projects/p/file"), "kept\n");
    expect_same(sandbox_read(box, "new home/config.yaml"), "grantable_builtins: []\n");
    expect_contains(levi_ok(box, "runs", "--limit", "1"), "done");
    import(box, "type: map\nname: late\n");
}

Test(levers, a_server_ends_when_its_store_moves)
{
    AUTO_BOX struct sandbox *box = with_keeper();
    save_automation(box, "rule", ON_MARKER("go") ASK("Hi"));
    AUTO_SERVED struct served *served = served_start(box, NULL);
    int chat = mock_say_paused(box->mock, "Hel", "lo");
    set_marker(box, "go", "");
    mock_chat(box->mock, chat);
    set_marker(box, "go", "");
    const char *there = sandbox_format(box, "%s/new", box->home);
    expect_ok(operator_pulls(box, "world.rehome", sandbox_format(box, "{'to':'%s'}", there)));
    expect_failure(program_wait(served->program), 1, sandbox_format(box, "has moved to %s", there));
    expect_failure(levi(box, "serve", "--listen", "127.0.0.1:0"), 1, "has moved to");

    sandbox_set(box, "LEVI_HOME", there);
    mock_say(box->mock, "Here.");
    AUTO_SERVED struct served *moved = served_start(box, NULL);
    for (int64_t since = 0; !strstr(levi_ok(box, "call", "automation.history"), "\"done\"");)
        cr_assert(check_patient(&since));
    expect_contains(levi_ok(box, "call", "automation.history"), "\"interrupted\"");
    cr_assert_not(program_poll(moved->program));
}

Test(levers, a_server_that_moves_its_own_store_answers_and_ends)
{
    AUTO_BOX struct sandbox *box = with_keeper();
    AUTO_SERVED struct served *served = served_start(box, NULL);
    served_app(served, "mover", "adapters:world.rehome");
    const char *there = sandbox_format(box, "%s/new", box->home);
    struct answer *answer = served_open(served, .path = "/api/adapters/world/rehome",
                                        .body = sandbox_format(box, "{\"to\":\"%s\"}", there));
    expect_rows(box, "SELECT count(*) FROM state WHERE key = 'hold 1'", "1");
    AUTO_HUD struct hud *tty = levi_on_tty(box, 120, 40, "holds", "1", "yes");
    expect_text(tty, "Allow it?");
    submit(tty, "y");
    expect_exit(tty, 0);
    expect_status(answer_wait(answer), 200);
    expect_failure(program_wait(served->program), 1, "has moved to");
    sandbox_set(box, "LEVI_HOME", there);
    expect_contains(levi_ok(box, "runs", "--limit", "1"), "done");
    expect_lacks(levi(box, "holds")->out, "rehome");
}

Test(levers, a_store_that_has_moved_can_be_taken_back)
{
    AUTO_BOX struct sandbox *box = with_keeper();
    expect_ok(operator_pulls(box, "world.rehome", sandbox_format(box, "{'to':'%s/a'}", box->home)));
    levi_ok(box, "backup", "old.db");
    levi_ok(box, "restore", "old.db");
    import(box, "type: map\nname: late\n");
    expect_contains(levi_ok(box, "list", "personas"), "keeper");
}

Test(levers, rehoming_refuses_a_folder_that_will_not_do)
{
    AUTO_BOX struct sandbox *box = with_keeper();
    sandbox_write(box, "full/file", "mine");
    shell_ok(box, "ln -s $LEVI_HOME link");
    const char *const cases[][2] = {{"%s/full", "is not empty"},
                                    {"%s/full/file", "Not a directory"},
                                    {"%s/link/inner", "inside levi's own folder"},
                                    {"%s/none/../link/inner", "without .."},
                                    {"relative%s", "full path"}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        const char *mark = strstr(cases[i][0], "%s");
        const char *to = sandbox_format(box, "{'to':'%.*s%s%s'}", (int)(mark - cases[i][0]),
                                        cases[i][0], box->home, mark + 2);
        expect_failure(operator_pulls(box, "world.rehome", to), 1, cases[i][1]);
    }
    import(box, "type: map\nname: late\n");
}

Test(levers, stopping_an_intention_is_grave)
{
    AUTO_BOX struct sandbox *box = with_keeper();
    import(box, "type: watch\nname: dormant\nplanner: keeper\n");
    const char *secret = remember_enrol(box), *which = "{\"name\":\"dormant\"}";
    expect_failure(keeper_pulls(box, "intent.stop", which), 1, "no option gives");
    expect_failure(operator_pulls(box, "intent.stop", which), 1, "no option gives");
    AUTO_HUD struct hud *tty = levi_on_tty(box, 120, 40, "call", "intent.stop", which);
    expect_text(tty, "code:");
    submit(tty, remember_code(box, secret, 1));
    expect_text(tty, "Allow it?");
    submit(tty, "y");
    expect_exit(tty, 0);
    expect_contains(levi_ok(box, "show", "watch", "dormant"), "stopped: true");
    expect_failure(operator_pulls(box, "intent.restart", which), 1, "no option gives");
}

Test(levers, admitting_an_app_approves_it_and_no_agent_does_so_unseen)
{
    AUTO_BOX struct sandbox *box = with_keeper();
    expect_ok(levi_piped(box, "type: app\nname: shop\npermissions: ['db:maps']\n", "import", "-"));
    expect_failure(keeper_pulls(box, "join.admit", "{'name':'shop'}"), 1, NEEDS_PERSON);
    const char *approved = "SELECT approved FROM documents WHERE type = 'app'";
    expect_same(sandbox_query(box, approved), "0");
    expect_ok(operator_pulls(box, "join.admit", "{'name':'shop'}"));
    expect_same(sandbox_query(box, approved), "1");
}
