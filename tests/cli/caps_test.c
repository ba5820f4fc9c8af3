#include <signal.h>

#include "tests/cli/asking.h"

/* The mock counts 12 tokens in and 3 out, which at these prices is $0.018. */
#define PRICED "kind: compatible, price_input: 1000, price_output: 2000"

static struct program *ask(struct sandbox *box)
{
    return levi(box, "ask", "-p", "p", "Hi");
}

Test(caps, dollars_add_up_until_a_request_is_refused)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    add_provider(box, PRICED);
    add_persona(box, "provider: v, cap_usd: 0.036");
    for (int i = 0; i < 2; i++) {
        mock_say(box->mock, "Yes.");
        expect_ok(ask(box));
    }

    expect_failure(ask(box), 1, "has spent $0.0360, and this request would pass its cap");

    cr_assert_eq(mock_chats(box->mock), 2);
    expect_rows(box, "SELECT microdollars FROM conversations", "18000\n18000");
    expect_rows(box, "SELECT microdollars FROM spend", "18000\n18000");
}

Test(caps, an_unknown_price_refuses_a_cap_in_dollars)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    add_provider(box, PRICED);
    add_persona(box, "provider: v, cap_usd: 100");

    expect_failure(levi(box, "ask", "-p", "p", "--model", "other", "Hi"), 1,
                   "price of other is unknown");

    cr_assert_eq(mock_chats(box->mock), 0);
}

Test(caps, tokens_count_over_their_period)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    static const char *const periods[][2] = {
        {"total", "tokens,"}, {"month", "tokens this month,"}, {"day", "tokens today,"}};
    add_persona(box, "cap_tokens: 15");
    mock_say(box->mock, "Yes.");
    expect_ok(ask(box));
    /* Dated ahead, so that midnight cannot pass in between. */
    sandbox_query(box, "UPDATE spend_days SET day = date(day, '+1 day')");

    for (size_t i = 0; i < COUNT(periods); i++) {
        add_persona(box, sandbox_format(box, "cap_tokens: 15, cap_per: %s", periods[i][0]));
        expect_failure(ask(box), 1, sandbox_format(box, "used 15 %s", periods[i][1]));
    }
    for (size_t i = COUNT(periods); --i;) {
        sandbox_query(box, "UPDATE spend_days SET day = date(day, '-40 days')");
        add_persona(box, sandbox_format(box, "cap_tokens: 15, cap_per: %s", periods[i][0]));
        mock_say(box->mock, "Yes.");
        expect_ok(ask(box));
    }
    add_persona(box, "cap_tokens: 15");
    expect_failure(ask(box), 1, "used 45 tokens,");
}

Test(caps, a_cap_stops_a_turn_between_its_steps)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    add_persona(box, "cap_tokens: 15");
    mock_call(box->mock, "time_now", "{}");

    expect_failure(ask(box), 1, "raise cap_tokens");

    cr_assert_eq(mock_chats(box->mock), 1);
}

/* Leaves a request unanswered, for which the cap has room only once. */
static struct program *start_unanswered(struct sandbox *box)
{
    add_persona(box, "cap_tokens: 7");
    int chat = mock_say_paused(box->mock, "", "never");
    struct program *program = levi_start(box, NULL, "ask", "-p", "p", "Hi");
    mock_chat(box->mock, chat);
    return program;
}

Test(caps, a_request_counts_while_it_runs_and_after_a_crash)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    struct program *program = start_unanswered(box);
    expect_failure(ask(box), 1, "raise cap_tokens");
    crash(program);
    expect_failure(ask(box), 1, "raise cap_tokens");
}

Test(caps, a_request_cancelled_before_its_first_word_counts)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    struct program *program = start_unanswered(box);
    program_signal(program, SIGINT);
    expect_failure(program, 1, "cancelled");
    expect_failure(ask(box), 1, "raise cap_tokens");
}

Test(caps, a_request_that_the_provider_refuses_is_free)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    expect_failure(levi(box, "ask", "Hi"), 1, "levi: ");
    cr_assert_eq(mock_chats(box->mock), 1);
    expect_rows(box, "SELECT count(*) FROM spend", "0");
}

Test(caps, a_cut_reply_is_not_counted_by_its_opening_figure)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    const char *stream = sandbox_format(
        box,
        "data: {\"choices\":[],\"usage\":{\"prompt_tokens\":9,\"completion_tokens\":1}}\n\n"
        "data: {\"choices\":[{\"delta\":{\"content\":\"%04000d\"}}]}\n\n",
        0);
    mock_queue(box->mock, (struct mock_reply){200, EVENT_STREAM, stream, .drop = true});

    expect_contains(expect_failure(levi(box, "ask", "--json", "Hi"), 1, "levi: "),
                    "\"estimated\":true");

    expect_rows(box, "SELECT input_tokens, output_tokens > 500 FROM conversations", "9|1");
}

Test(caps, a_store_that_cannot_count_refuses_only_a_capped_persona)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    add_persona(box, "cap_tokens: 1000");
    sandbox_query(
        box, "CREATE TRIGGER full BEFORE INSERT ON spend BEGIN SELECT RAISE(ABORT, 'full'); END");
    mock_say(box->mock, "Yes.");

    expect_failure(ask(box), 1, "cannot record what it spends");
    expect_same(levi(box, "ask", "-p", "shell", "Hi")->out, "Yes.\n");
}

Test(caps, spend_still_names_its_provider_and_model_after_a_prune)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    add_provider(box, PRICED);
    add_persona(box, "provider: v");
    mock_say(box->mock, "Yes.");
    expect_ok(ask(box));
    sandbox_query(box, "UPDATE runs SET started = 1, ended = 2");
    levi_ok(box, "runs", "--prune", "1", "--yes");
    expect_rows(box, "SELECT count(*) FROM runs", "0");

    AUTO_JSON cJSON *answer =
        json_parse(levi_ok(box, "call", "minds", "{\"action\":\"spend\"}"), NULL);
    const cJSON *row = json_first(json_get(answer, "spend"));
    expect_same(json_text(row, "provider"), "v");
    expect_same(json_text(row, "model"), "mock");
}
