#include "tests/capabilities/config/office.h"
#include "tests/cli/asking.h"

#define minds(box, json) boss_calls(box, "minds", json)
#define minds_may(box, json) expect_ok(boss_may(box, "minds", json))
#define minds_read(box, json) boss_reads(box, "minds", json)

static void list_prices(struct sandbox *box, const char *of_mock)
{
    const char *list =
        sandbox_format(box,
                       "{'data':[{'id':'mock','pricing':%s},{'id':'big-brain','pricing':"
                       "{'prompt':'0.00005','completion':'0.0001'}},{'id':'mystery'}]}",
                       of_mock);
    mock_route(box->mock, "/v1/models", (struct mock_reply){.body = office_json(box, list)});
}

Test(config_minds, register_takes_only_a_yes_in_person)
{
    AUTO_BOX struct sandbox *box = office_open();
    const char *json = sandbox_format(
        box,
        "{'action':'register','name':'v','provider':'compatible','model':'mock','base':'%s',"
        "'key':'V_KEY','q':''}",
        mock_url(box->mock));
    expect_failure(boss_may(box, "minds", json), 1, NEEDS_PERSON);
    expect_failure(levi(box, "call", "--yes", "minds", office_json(box, json)), 1, NEEDS_PERSON);

    AUTO_HUD struct hud *tty = boss_asks(box, "minds", json);
    expect_text(tty, sandbox_format(box, "Address: %s\nKey:     V_KEY", mock_url(box->mock)));
    office_agree(tty);

    expect_answer(minds_read(box, "{'action':'list'}"), "'name':'v','state':'unavailable'");
    expect_failure(minds(box, json), 1, "already a provider");
    cr_assert_eq(mock_requests(box->mock, NULL), 0);
}

Test(config_minds, bad_arguments_say_what_is_wanted)
{
    static const char *const cases[][2] = {
        {"{'action':'register','name':'x'}", "register needs \"provider\""},
        {"{'action':'register','name':'x','provider':'ollama','price_in_per_m':1}", "give both"},
        {"{'action':'register','name':'x','provider':'ollama','key':'sk-1'}", "not a key"},
        {"{'action':'register','name':'x','provider':'ollama','key':'OPENAI_API_KEY'}",
         "new address"},
        {"{'action':'assign','subject':'boss','stall':'x'}", "no provider \"x\""},
        {"{'action':'assign','subject':'bos','stall':'echo'}", "did you mean \"boss\""},
        {"{'action':'refill','subject':'boss'}", "refill needs \"usd\""},
        {"{'action':'refill','subject':'boss','usd':-1}", "at least"},
        {"{'action':'check','name':'x'}", "no provider \"x\""},
        {"{'action':'spend','since':'5'}", "since: "},
        {"{'action':'changes','since':'2026-13-45'}", "since: "},
    };
    AUTO_BOX struct sandbox *box = office_open();
    for (size_t i = 0; i < COUNT(cases); i++)
        expect_failure(minds(box, cases[i][0]), 1, cases[i][1]);
}

Test(config_minds, check_reads_the_lists_that_search_looks_through)
{
    AUTO_BOX struct sandbox *box = office_open();
    list_prices(box, "{'prompt':'0.000001','completion':'0.000002'}");
    add_provider(box, "");
    desk_import(box, sandbox_format(box, "{type: provider, name: w, base_url: '%s'}",
                                    mock_dead_url(box->mock)));
    expect_answer(minds_read(box, "{'action':'search'}"), "'check_to_see_all_models_of':['v','w']");

    const char *health = minds_read(box, "{'action':'check'}");
    expect_answer(health, "'name':'v','state':'answers'");
    expect_answer(health, "'name':'w','state':'failing'");
    cr_assert_eq(mock_chats(box->mock), 0);

    expect_answer(minds_read(box, "{'action':'search','q':'BRAIN big'}"),
                  "'found':[{'name':'v','model':'big-brain','price_in_per_m':50,");
    const char *cheap = minds_read(box, "{'action':'search','max_in_per_m':5}");
    expect_contains(cheap, "mock");
    expect_lacks(cheap, "brain");
    expect_lacks(cheap, "mystery");
}

Test(config_minds, assign_sets_a_persona_s_provider)
{
    AUTO_BOX struct sandbox *box = office_open();
    add_provider(box, "");
    add_persona(box, "provider: echo, model: stale");
    const char *assign = "{'action':'assign','subject':'p','stall':'v'}";
    expect_failure(minds(box, assign), 1, NEEDS_AUTHORITY);
    minds_may(box, assign);
    expect_contains(saved(box, "persona", "p"), "provider: v\nprompt:");
    minds_may(box, "{'action':'unassign','subject':'p'}");
    expect_contains(saved(box, "persona", "p"), "provider: auto");

    minds_may(box, "{'action':'assign','subject':'*','stall':'v','model':'big'}");
    expect_contains(saved(box, "persona", "p"), "provider: v\nmodel: big");
    expect_contains(saved(box, "persona", "guide"), "provider: v\nmodel: big");
}

Test(config_minds, fuel_runs_out_and_a_refill_lets_it_go_on)
{
    AUTO_BOX struct sandbox *box = office_open();
    add_provider(box, "price_input: 1000, price_output: 2000");
    add_persona(box, "provider: v, cap_usd: 0.018");
    mock_say(box->mock, "One.");
    mock_say(box->mock, "Two.");
    levi_ok(box, "ask", "-p", "p", "Hi");
    expect_failure(levi(box, "ask", "-p", "p", "Hi"), 1, "would pass its cap");
    expect_answer(minds_read(box, "{'action':'fuel','subject':'p'}"),
                  "'cap_usd':0.018,'left_usd':0}");

    expect_lacks(minds_read(box, "{'action':'fuel'}"), "guide");

    const char *refill = "{'action':'refill','subject':'p','usd':0.1}";
    expect_failure(minds(box, refill), 1, NEEDS_AUTHORITY);
    minds_may(box, refill);
    expect_contains(saved(box, "persona", "p"), "cap_usd: 0.118\n");
    levi_ok(box, "ask", "-p", "p", "Hi");

    expect_answer(
        minds_read(box, "{'action':'spend'}"),
        "[{'persona':'p','provider':'v','model':'mock','requests':2,'tokens':30,'usd':0.036}]");
    expect_answer(minds_read(box, "{'action':'spend','subject':'boss'}"), "'spend':[]");
    expect_answer(minds_read(box, "{'action':'spend','since':'2999-01-01'}"), "'spend':[]");

    add_persona(box, "provider: v");
    expect_ok(minds(box, refill));
    expect_contains(saved(box, "persona", "p"), "cap_usd: 0.136\n");
}

Test(config_minds, a_cap_that_no_price_backs_is_warned_of_wherever_it_is_set)
{
    static const char stopped[] = "takes no turn while its model's price is unknown";
    const char *refill = "{'action':'refill','subject':'p','usd':1}";
    AUTO_BOX struct sandbox *box = office_open();
    add_provider(box, "price_input: 1, price_output: 2");
    add_persona(box, "provider: v");
    expect_lacks(expect_ok(minds(box, refill)), stopped);
    const char *move = "{'action':'assign','subject':'*','stall':'v','model':'other'}";
    expect_contains(minds_may(box, move), stopped);
    expect_contains(minds_may(box, refill), stopped);
    expect_rows(box, "SELECT instr(shown, 'takes no turn') > 0 FROM holds", "0\n1\n1");
    expect_contains(doctor_says(box), stopped);
    expect_failure(levi_piped(box, "{type: persona, name: q, provider: v, model: x, cap_usd: 1}",
                              "import", "-"),
                   0, stopped);
    expect_failure(levi(box, "call", "--persona", "boss", "set_persona_field",
                        office_json(box, "{'field':'cap_usd','value':1}")),
                   0, stopped);
}

Test(config_minds, a_retired_mind_is_kept_but_never_used)
{
    AUTO_BOX struct sandbox *box = office_open();
    desk_import(box, sandbox_format(box, "{type: provider, name: a, model: m, base_url: '%s'}",
                                    mock_dead_url(box->mock)));
    add_persona(box, "provider: a");
    const char *retire = "{'action':'retire','name':'a'}",
               *restore = "{'action':'restore','name':'a'}";
    /* It is the one that `auto` uses, so personas would move. */
    expect_failure(minds(box, retire), 1, NEEDS_AUTHORITY);
    desk_import(box, "{type: provider, name: spare, kind: echo}");
    const char *spare = "{'action':'retire','name':'spare'}";
    expect_failure(boss_alone(box, "minds", spare), 1, "nobody to ask");
    expect_ok(minds(box, spare));
    minds_may(box, retire);

    expect_failure(levi(box, "ask", "-p", "p", "Hi"), 1, "provider \"a\" is retired");
    mock_say(box->mock, "From the next in line.");
    expect_contains(levi_ok(box, "ask", "Hi"), "next in line");
    expect_lacks(doctor_says(box), "fail");
    expect_failure(minds(box, "{'action':'assign','subject':'boss','stall':'a'}"), 1, "retired");

    expect_answer(minds_read(box, "{'action':'changes'}"), "'what':'retired','by':'agent boss'}]");
    expect_failure(minds(box, restore), 1, NEEDS_AUTHORITY);
    minds_may(box, restore);
    const char *news = minds_read(box, "{'action':'changes'}");
    expect_contains(news, "restored");
    expect_lacks(news, "retired");
    expect_answer(minds_read(box, "{'action':'changes'}"), "'changes':[]");
    expect_contains(minds_read(box, "{'action':'changes','since':'2001-01-01'}"), "registered");
}

Test(config_minds, repin_takes_the_price_that_the_server_lists_now)
{
    AUTO_BOX struct sandbox *box = office_open();
    add_provider(box, "price_input: 9, price_output: 9, price_cache_read: 7");
    list_prices(box, "{'prompt':'0.000001','completion':'0.000002'}");
    expect_answer(minds_read(box, "{'action':'check','name':'v'}"),
                  "'price_moved_to':'$1 in, $2 out'");
    list_prices(box, "{'prompt':'0.000003','completion':'0.000004'}");

    const char *repin = "{'action':'repin','name':'v'}";
    expect_failure(minds(box, repin), 1, NEEDS_AUTHORITY);
    AUTO_HUD struct hud *tty = boss_asks(box, "minds", repin);
    expect_text(tty, "at $3 in, $4 out (was $9 in, $9 out)");
    expect_text(tty, "An agent changed authority");
    expect_text(tty, "-price_cache_read: 7");
    office_agree(tty);
    expect_contains(saved(box, "provider", "v"), "price_input: 3\nprice_output: 4\n");
    expect_lacks(saved(box, "provider", "v"), "cache");
    expect_contains(minds_read(box, repin), "Nothing to save");

    expect_failure(minds(box, "{'action':'repin','name':'v','model':'mystery'}"), 1, "has a price");
    minds_may(
        box,
        "{'action':'repin','name':'v','model':'mystery','price_in_per_m':0,'price_out_per_m':5}");
    expect_contains(saved(box, "provider", "v"), "id: mystery\n    price_input: 0\n");
}

Test(config_minds, a_repin_that_waited_over_another_save_is_refused)
{
    AUTO_BOX struct sandbox *box = office_open();
    add_provider(box, "");
    list_prices(box, "{'prompt':'0.000001','completion':'0.000002'}");
    AUTO_HUD struct hud *tty = boss_asks(box, "minds", "{'action':'repin','name':'v'}");
    expect_text(tty, "Allow it?");
    add_provider(box, "context: 99");
    submit(tty, "y");
    expect_text(tty, "saved it meanwhile");
    expect_lacks(saved(box, "provider", "v"), "price");
}

Test(config_minds, check_does_not_clear_one_that_refuses_to_chat)
{
    AUTO_BOX struct sandbox *box = office_open();
    add_provider(box, "");
    desk_import(box, "{type: persona, name: on-v, provider: v}");
    mock_queue(box->mock, (struct mock_reply){402, .body = "{\"error\":\"No credit\"}"});
    expect_failure(levi(box, "ask", "-p", "on-v", "Hi"), 1, "402");
    expect_answer(minds_read(box, "{'action':'check','name':'v'}"), "'state':'failing'");

    mock_say(box->mock, "Hello.");
    levi_ok(box, "ask", "-p", "on-v", "Hi");
    expect_answer(minds_read(box, "{'action':'check','name':'v'}"), "'state':'answers'");
}
