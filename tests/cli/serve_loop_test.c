#include "capabilities/pool.h"
#include "core/chat/toolbox.h"
#include "tests/cli/asking.h"
#include "tests/support/dice.h"
#include "tests/support/served.h"

#define CHAT "/leviathan/chat"
#define CAPABILITIES                                                                               \
    "\"capabilities\":[{\"name\":\"look\"},{\"name\":\"buy\",\"description\":\"Buy it.\","         \
    "\"parameters\":{\"required\":[\"sku\"],\"properties\":{\"sku\":{\"type\":\"integer\"}}}}]"
#define ASK "{\"persona\":\"p\",\"message\":\"Go\"," CAPABILITIES "}"
#define LOOKED "{\"id\":\"call_1\",\"result\":1}"

static struct served *open_shop(struct sandbox *box, const char *persona)
{
    add_persona(box, persona);
    struct served *served = served_start(box, WORDS("--jobs", "1"));
    served_app(served, "shop", "personas:p, adapters:text.*");
    return served;
}

static void import(struct sandbox *box, const char *yaml)
{
    expect_ok(levi_piped(box, yaml, "import", "--trust", "-"));
}

static const cJSON *paused(struct served *served, const char *body)
{
    const cJSON *answer = expect_status(served_post(served, CHAT, body), 200);
    expect_same(json_text(answer, "status"), "paused");
    return answer;
}

static const char *results(struct sandbox *box, const cJSON *turn, const char *list)
{
    return sandbox_format(box, "{\"turnId\":\"%s\",\"toolResults\":[%s]}",
                          json_text(turn, "turnId"), list);
}

static struct answer *resume(struct served *served, const cJSON *turn, const char *list)
{
    return served_post(served, CHAT, results(served->box, turn, list));
}

static void expect_refusal(struct answer *answer, int status, const char *part)
{
    expect_contains(json_text(json_get(expect_status(answer, status), "error"), "message"), part);
}

static const char *results_sent(struct sandbox *box, int chat)
{
    AUTO_BUF struct buf all = {0};
    JSON_EACH (message, json_get(mock_chat(box->mock, chat)->json, "messages"))
        if (text_same(json_text(message, "role"), "tool"))
            buf_join(&all, "\n", json_text(message, "content"));
    return sandbox_format(box, "%s", buf_text(&all));
}

Test(serve_loop, a_conversation_goes_on_for_its_own_app_only)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    AUTO_SERVED struct served *served = open_shop(box, "prompt: Hi");
    mock_say(box->mock, "One.");
    mock_say(box->mock, "Two.");
    const char *again = "{\"conversation\":1,\"message\":\"More\"}";
    expect_same(json_text(expect_status(served_post(served, CHAT, ASK), 200), "reply"), "One.");
    const cJSON *second = expect_status(served_post(served, CHAT, again), 200);
    expect_same(json_text(second, "reply"), "Two.");
    expect_same(json_text(second, "status"), "done");
    expect_same(roles_sent(box, mock_chat(box->mock, 2)), "user assistant user");
    cr_assert(!mock_offered(mock_chat(box->mock, 2), "buy"));

    const char *absent =
        served_post(served, CHAT, "{\"conversation\":9,\"message\":\"More\"}")->text;
    expect_same(served_post(served, CHAT, "{\"persona\":\"guide\",\"message\":\"a\"}")->text,
                absent);
    expect_refusal(served_post(served, CHAT, "{\"message\":\"a\"}"), 400, "name a persona");
    expect_refusal(served_post(served, CHAT, "{\"persona\":\"p\"}"), 400, "no message");
    expect_refusal(served_post(served, CHAT, "{\"toolResults\":[]}"), 400, "turnId");
    served_app(served, "other", "personas:p");
    expect_same(served_post(served, CHAT, again)->text, absent);

    expect_contains(levi_ok(box, "runs", "--kind", "served"), "[app shop] More");
    expect_contains(levi_ok(box, "runs", "--search", "shop", "--json"), "app shop");
    expect_same(levi_ok(box, "runs", "--kind", "turn"), "");
}

Test(serve_loop, our_calls_and_the_callers_mix_in_one_reply)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    import(box, "{type: toolbank, name: b, tools: [text.count]}");
    AUTO_SERVED struct served *served = open_shop(box, "toolbanks: [b]");
    mock_call(box->mock, "buy", "{\"sku\":7}", "text_count", "{\"text\":\"a b\"}", "buy",
              "{\"sku\":\"x\"}", "look", "");
    mock_call(box->mock, "look", "{}");
    mock_say(box->mock, "Bought.");
    const cJSON *turn = paused(served, ASK);
    expect_json(json_get(turn, "clientToolCalls"),
                "[{\"id\":\"call_1\",\"name\":\"buy\",\"arguments\":{\"sku\":7}},"
                "{\"id\":\"call_2\",\"name\":\"look\",\"arguments\":{}}]");
    turn = paused(served, results(box, turn,
                                  "{\"id\":\"call_2\",\"error\":\"too dark\"},"
                                  "{\"id\":\"call_1\",\"result\":{\"order\":5}}"));
    const char *sent = results_sent(box, 2);
    cr_assert(text_starts(sent, "{\"ok\":true,\"result\":{\"order\":5}}\n{\"ok\":true,"));
    expect_contains(sent, "\"words\":2");
    expect_contains(sent, "\nNot done: fix the arguments");
    expect_contains(sent, "\nFailed: too dark");

    const char *last = "{\"id\":\"call_3\",\"result\":null}";
    expect_same(json_text(expect_status(resume(served, turn, last), 200), "reply"), "Bought.");
    expect_status(resume(served, turn, last), 404);
    const char *record = levi_ok(box, "runs", "1");
    expect_contains(record, "buy {\"sku\":7}");
    expect_contains(record, "paused while the app runs its own buy, look");
}

Test(serve_loop, wrong_results_lose_nothing)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    AUTO_SERVED struct served *served = open_shop(box, "prompt: Hi");
    mock_call(box->mock, "look", "{}", "look", "{}");
    const cJSON *turn = paused(served, ASK);
    expect_refusal(resume(served, turn, LOOKED), 400, "no result for call_2");
    expect_refusal(resume(served, turn, LOOKED "," LOOKED), 400, "two results for call_1");
    expect_refusal(resume(served, turn, "{\"id\":\"x\",\"result\":1}"), 400,
                   "still waits for call_1 (look), call_2 (look)");
    expect_refusal(resume(served, turn, "{\"id\":\"call_1\"}"), 400, "either a result or an error");
    expect_refusal(served_post(served, CHAT, "{\"conversation\":1,\"message\":\"a\"}"), 409,
                   "under way");

    const char *both = LOOKED ",{\"id\":\"call_2\",\"result\":2}", *own = served->key;
    served_app(served, "other", "personas:p");
    expect_same(resume(served, turn, both)->text,
                served_post(served, CHAT, "{\"turnId\":\"none\"}")->text);
    served->key = own;
    mock_say(box->mock, "Done.");
    expect_status(resume(served, turn, both), 200);
    expect_same(results_sent(box, 2), "{\"ok\":true,\"result\":1}\n{\"ok\":true,\"result\":2}");
}

Test(serve_loop, policy_and_blocks_cover_the_callers_capabilities)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    import(box, "{type: map, name: m, rules: [{id: a, kind: never, text: Buy., blocks: [buy]}]}");
    AUTO_SERVED struct served *served =
        open_shop(box, "maps: [m], capabilities: {mode: deny, tools: [look]}");
    mock_call(box->mock, "buy", "{\"sku\":1}", "look", "{}");
    mock_say(box->mock, "No.");
    expect_same(json_text(expect_status(served_post(served, CHAT, ASK), 200), "status"), "done");
    cr_assert(!mock_offered(mock_chat(box->mock, 1), "buy"));
    cr_assert(!mock_offered(mock_chat(box->mock, 1), "look"));
    expect_contains(results_sent(box, 2), "buy is blocked by a rule of map \"m\"");
    expect_contains(results_sent(box, 2), "does not allow look");
}

static const char *lending(struct sandbox *box, const char *list)
{
    return sandbox_format(box, "{\"persona\":\"p\",\"message\":\"Go\",\"capabilities\":[%s]}",
                          list);
}

Test(serve_loop, a_capability_cannot_pass_for_one_of_ours)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    import(box, "{type: functioncall, name: tally, executor: {kind: adapter, ref: text.count}}");
    AUTO_SERVED struct served *served = open_shop(box, "functioncalls: [tally, text.count]");
    static const char *const refused[][2] = {
        {"{\"name\":\"text_count\"}", "one of the persona's tools"},
        {"{\"name\":\"text.count\"}", "name"},
        {"{\"name\":\"a\\n\"}", "name"},
        {"{\"name\":\"a\"},{\"name\":\"a\"}", "two capabilities"},
        {"{\"name\":\"a\",\"executor\":{}}", "executor"},
    };
    for (size_t i = 0; i < COUNT(refused); i++)
        expect_refusal(served_post(served, CHAT, lending(box, refused[i][0])), 400, refused[i][1]);

    /* For this app there is no such tool of ours, and nothing may say otherwise. */
    const char *tally = lending(box, "{\"name\":\"tally\"}");
    mock_call(box->mock, "tally", "{\"text\":\"a\"}");
    paused(served, tally);
    served_app(served, "other", "personas:p, adapters:tally");
    expect_refusal(served_post(served, CHAT, tally), 400, "one of the persona's tools");
}

Test(serve_loop, a_paused_turn_has_no_seat_and_ends_by_expiry_or_on_request)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    AUTO_SERVED struct served *served = open_shop(box, "prompt: Hi");
    for (int i = 0; i < 3; i++)
        mock_call(box->mock, "look", "{}");
    const cJSON *first = paused(served, ASK);
    const cJSON *brief = paused(
        served, "{\"persona\":\"p\",\"message\":\"Go\",\"expiresIn\":0.01," CAPABILITIES "}");
    paused(served, ASK);
    expect_rows(box, "SELECT status FROM runs", "running\ncancelled\nrunning");
    expect_status(resume(served, brief, LOOKED), 404);
    expect_contains(levi_ok(box, "runs", "2"), "Failed: the app sent no results");

    const char *path = sandbox_format(box, CHAT "/%s", json_text(first, "turnId"));
    expect_status(served_ask(served, .path = path, .method = "DELETE"), 204);
    expect_status(resume(served, first, LOOKED), 404);
    mock_say(box->mock, "Still here.");
    expect_status(
        served_post(served, CHAT, "{\"conversation\":1,\"message\":\"a\"," CAPABILITIES "}"), 200);
    expect_same(roles_sent(box, mock_chat(box->mock, 4)), "user assistant tool user");
    expect_same(results_sent(box, 4), "Failed: the app cancelled it");
    served_close(&served);
    expect_contains(levi_ok(box, "runs", "3"), "Failed: the server stopped");
    expect_rows(box, "SELECT status FROM runs WHERE id = 3", "cancelled");
}

Test(serve_loop, results_count_once_and_a_client_that_leaves_cancels)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    AUTO_SERVED struct served *served = open_shop(box, "prompt: Hi");
    mock_call(box->mock, "look", "{}");
    mock_say_paused(box->mock, "Half", " done.");
    const cJSON *turn = paused(served, ASK);
    struct answer *going = served_open(served, .path = CHAT, .body = results(box, turn, LOOKED));
    mock_chat(box->mock, 2);
    expect_refusal(resume(served, turn, LOOKED), 409, "has had its results");
    answer_leave(going);
    expect_abandoned(box->mock, 2);
    expect_rows(box, "SELECT status FROM runs", "cancelled");
}

Test(serve_loop, results_wait_for_a_seat_and_need_the_grant)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    AUTO_SERVED struct served *served = open_shop(box, "prompt: Hi");
    mock_call(box->mock, "look", "{}");
    mock_say_paused(box->mock, "Half", " done.");
    mock_say(box->mock, "Seen.");
    const cJSON *turn = paused(served, ASK);
    sandbox_app(box, "shop", "db:maps");
    expect_status(resume(served, turn, LOOKED), 404);
    sandbox_app(box, "shop", "personas:p");

    struct answer *seated = served_open(served, .path = CHAT, .body = ASK);
    mock_chat(box->mock, 2);
    const char *body = sandbox_format(box,
                                      "{\"turnId\":\"%s\",\"toolResults\":[" LOOKED
                                      "],\"capabilities\":[{\"name\":\"sell\"}]}",
                                      json_text(turn, "turnId"));
    struct answer *queued = served_open(served, .path = CHAT, .body = body);
    /* Wrong results change nothing, so they can be sent until the right ones are in the queue. */
    for (int64_t since = 0; resume(served, turn, "")->status != 409;)
        cr_assert(check_patient(&since));
    cr_assert_eq(mock_chats(box->mock), 2);
    mock_release(box->mock, 2);
    expect_status(answer_wait(seated), 200);
    expect_same(json_text(answer_wait(queued)->json, "reply"), "Seen.");
    cr_assert(mock_offered(mock_chat(box->mock, 3), "sell"));
    cr_assert(!mock_offered(mock_chat(box->mock, 3), "look"));
}

Test(serve_loop, a_turn_that_is_held_leaves_its_seat_to_others)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    import(box, "{type: functioncall, name: hail, executor: {kind: command, argv: [echo]}}");
    AUTO_SERVED struct served *served = open_shop(box, "functioncalls: [hail]");
    served_app(served, "shop", "personas:p, adapters:hail");
    mock_call(box->mock, "hail", "{}");
    mock_call(box->mock, "hail", "{}");
    struct answer *first = served_open(served, .path = CHAT, .body = ASK);
    expect_rows(box, "SELECT count(*) FROM state WHERE key GLOB 'hold *'", "1");
    struct answer *second = served_open(
        served, .path = "/v1/chat/completions",
        .body = "{\"model\":\"p\",\"messages\":[{\"role\":\"user\",\"content\":\"a\"}]}");
    expect_rows(box, "SELECT count(*) FROM state WHERE key GLOB 'hold *'", "2");
    for (int i = 0; i < 3; i++)
        mock_say(box->mock, "Done.");
    expect_status(served_post(served, CHAT, ASK), 200);

    levi_ok(box, "holds", "1", "yes");
    expect_status(answer_wait(first), 200);
    answer_leave(second);
    expect_rows(box, "SELECT status FROM runs", "done\ncancelled\ndone");
    expect_lacks(levi_ok(box, "runs", "2"), "operator cancelled");
    expect_status(served_post(served, CHAT, ASK), 200);
}

Test(serve_loop, a_full_queue_keeps_no_other_app_out)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    AUTO_SERVED struct served *served = open_shop(box, "prompt: Hi");
    const char *other = sandbox_app(box, "other", "personas:p");
    const char *plain = "{\"persona\":\"p\",\"message\":\"Go\"}";
    mock_say_paused(box->mock, "Half", " done.");
    struct answer *running = served_open(served, .path = CHAT, .body = plain);
    mock_chat(box->mock, 1);
    struct answer *queued[POOL_QUEUE + 1], *refused = NULL;
    for (size_t i = 0; i < COUNT(queued); i++)
        queued[i] = served_open(served, .path = CHAT, .body = plain);
    for (int64_t since = 0; !refused && check_patient(&since);)
        for (size_t i = 0; i < COUNT(queued); i++)
            refused = answer_poll(queued[i]) ? queued[i] : refused;
    cr_assert_not_null(refused);
    expect_refusal(refused, 429, "too many turns");
    expect_same(json_text(refused->headers, "retry-after"), "1");

    struct answer *late = served_open(served, .path = CHAT, .body = plain, .key = other);
    served_get(served, "/v1/models");
    mock_say(box->mock, "The first in the full queue.");
    mock_say(box->mock, "Yours.");
    mock_say_paused(box->mock, "Half", " done.");
    mock_release(box->mock, 1);
    expect_status(answer_wait(running), 200);
    expect_same(json_text(expect_status(answer_wait(late), 200), "reply"), "Yours.");
}

Test(serve_loop, a_turn_that_stops_says_why)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    AUTO_SERVED struct served *served = open_shop(box, "max_steps: 1");
    mock_call(box->mock, "look", "{}");
    expect_refusal(resume(served, paused(served, ASK), LOOKED), 502, "kept in conversation 1");
    add_persona(box, "cap_tokens: 1");
    expect_status(served_post(served, CHAT, ASK), 402);
}

Test(serve_loop, open_turns_are_bounded_for_each_app)
{
    enum { MOST = 256 };
    AUTO_BOX struct sandbox *box = sandbox_open();
    AUTO_SERVED struct served *served = open_shop(box, "prompt: Hi");
    for (int i = 0; i <= MOST; i++)
        mock_call(box->mock, "look", "{}");
    for (int i = 0; i < MOST; i++)
        paused(served, ASK);
    expect_refusal(served_post(served, CHAT, ASK), 429, "too many turns");
    served_app(served, "other", "personas:p");
    paused(served, ASK);
}

/* More calls than run at once, so some replies take several pauses. */
Test(serve_loop, any_mix_of_calls_gets_its_own_results_in_order)
{
    enum { ROUNDS = 12, MOST_CALLS = 20 };
    AUTO_BOX struct sandbox *box = sandbox_open();
    AUTO_SERVED struct served *served = open_shop(box, "prompt: Hi");
    struct dice dice = {9};
    for (int round = 0; round < ROUNDS; round++) {
        const char *calls[2 * MOST_CALLS + 1] = {0};
        size_t count = 1 + dice_roll(&dice, MOST_CALLS);
        for (size_t i = 0; i < count; i++) {
            calls[2 * i] = dice_roll(&dice, 4) ? "buy" : "text_count";
            calls[2 * i + 1] = sandbox_format(box, "{\"sku\":%zu}", i);
        }
        mock_calls(box->mock, calls);
        int last = mock_say(box->mock, "Done.");
        const cJSON *turn = expect_status(served_post(served, CHAT, ASK), 200);
        while (json_get(turn, "turnId")) {
            AUTO_BUF struct buf list = {0};
            JSON_EACH (call, json_get(turn, "clientToolCalls")) {
                const char *one = sandbox_format(box, "%s{\"id\":\"%s\",\"result\":%ld}",
                                                 call->next ? "," : "", json_text(call, "id"),
                                                 json_long(json_get(call, "arguments"), "sku", -1));
                buf_splice(&list, 0, 0, one, strlen(one));
            }
            turn = expect_status(resume(served, turn, list.data), 200);
        }
        const char *line = results_sent(box, last);
        for (size_t i = 0; i < count; i++, line += strcspn(line, "\n") + 1)
            cr_assert(text_starts(line, text_same(calls[2 * i], "buy")
                                            ? sandbox_format(box, "{\"ok\":true,\"result\":%zu}", i)
                                            : NOT_DONE));
    }
}
