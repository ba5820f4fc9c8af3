#include "core/loop/loop.h"
#include "tests/core/providers/talk.h"

#define KEY "sk-test-0123456789"
#define AT_ONCE "Retry-After: 0\r\n"

TestSuite(exchange, .init = forget_environment);

/* Each test has its own process, and so its own copy of this. */
static struct {
    struct exchange *exchange;
    struct message *reply;
    bool over, cancel_on_growth, cancel_on_wait;
    int waits;
    int64_t wait_ms;
    struct error failure, reason;
    struct buf parts;
    const cJSON *tools;
    struct message *earlier; /* a reply to put before the question */
} seen;

static void give_up(void)
{
    exchange_cancel(seen.exchange);
    seen.over = true;
}

static void grew(void *context)
{
    buf_cut(&seen.parts, 0);
    describe_parts(&seen.parts, seen.reply);
    if (seen.cancel_on_growth)
        give_up();
}

static void ended(void *context, const struct error *failure)
{
    cr_assert_not(seen.over);
    seen.failure = failure ? *failure : (struct error){""};
    seen.over = true;
}

static void waiting(void *context, const struct error *reason, int64_t wait_ms)
{
    seen.waits++;
    seen.wait_ms = wait_ms;
    seen.reason = *reason;
    if (seen.cancel_on_wait)
        give_up();
}

/* Gives the failure, or "". */
static const char *ask(const struct endpoint *endpoint, const char *text)
{
    static const struct exchange_events events = {grew, ended, waiting};
    struct message *question = message_new(ROLE_USER);
    message_append(question, PART_TEXT, text, strlen(text));
    message_free(seen.reply);
    buf_cut(&seen.parts, 0);
    seen.reply = message_new(ROLE_ASSISTANT);
    seen.over = false;
    struct message *messages[] = {seen.earlier, question};
    struct request request = {
        "m", "Be brief.", seen.tools, NULL, messages + !seen.earlier, seen.earlier ? 2 : 1};
    seen.exchange = exchange_start(endpoint, &request, seen.reply, &events, NULL);
    message_free(question);
    cr_assert_not(seen.over);
    loop_run(&seen.over);
    return seen.failure.text;
}

static const char *ask_with(struct mock *mock, const char *fields)
{
    AUTO_ENDPOINT struct endpoint *endpoint =
        provider_with("'kind':'compatible','base_url':'%s'%s", mock_url(mock), fields);
    return ask(endpoint, "Hi");
}

static const char *authorisation(struct mock *mock, int chat)
{
    return json_text(mock_chat(mock, chat)->headers, "authorization");
}

Test(exchange, streams_a_reply_and_its_usage)
{
    AUTO_MOCK struct mock *mock = mock_start();
    mock_say(mock, "A reply that comes in several fragments.");
    setenv("MY_KEY", KEY "\n", true);

    expect_same(ask_with(mock, ",'key_env':'MY_KEY'"), "");

    expect_same(seen.parts.data, "A reply that comes in several fragments.");
    cr_assert(seen.reply->usage.input == 12 && seen.reply->usage.output == 3);
    expect_same(mock_chat(mock, 1)->path, "/v1/chat/completions");
    expect_same(mock_system(mock_chat(mock, 1)), "Be brief.");
    expect_same(authorisation(mock, 1), "Bearer " KEY);
}

Test(exchange, echo_repeats_exactly)
{
    AUTO_ENDPOINT struct endpoint *echo = provider_with("'kind':'echo'");
    AUTO_BUF struct buf text = {0};
    for (int i = 0; i < 500; i++)
        buf_put(&text, "<think>北京 \"{[\\\r\ndata: [DONE]\n\n" TEXT_NUL);

    expect_same(ask(echo, text.data), "");

    expect_same(seen.parts.data, text.data);
}

Test(exchange, a_default_key_stays_away_from_another_address)
{
    AUTO_MOCK struct mock *mock = mock_start();
    mock_say(mock, "Hello");
    setenv("OPENAI_API_KEY", KEY, true);
    AUTO_ENDPOINT struct endpoint *moved =
        provider_with("'kind':'openrouter','base_url':'%s'", mock_url(mock));

    expect_same(ask(moved, "Hi"), "");

    cr_assert_null(authorisation(mock, 1));
}

Test(exchange, a_missing_or_broken_key_sends_nothing)
{
    AUTO_MOCK struct mock *mock = mock_start();
    expect_contains(ask_with(mock, ",'key_env':'MY_KEY'"), "MY_KEY is not set");
    setenv("MY_KEY", KEY "\r\nX-More: 1", true);
    expect_contains(ask_with(mock, ",'key_env':'MY_KEY'"), "without control characters");
    cr_assert_eq(mock_requests(mock, NULL), 0);
}

Test(exchange, an_error_never_quotes_the_key)
{
    AUTO_MOCK struct mock *mock = mock_start();
    mock_queue(mock, (struct mock_reply){401, .body = "{\"error\":\"Bad key " KEY ".\"}"});
    setenv("MY_KEY", KEY, true);

    expect_contains(ask_with(mock, ",'key_env':'MY_KEY'"),
                    "the key is missing or wrong (HTTP 401): Bad key [key]");
}

Test(exchange, an_address_from_the_environment_is_checked_and_not_quoted)
{
    AUTO_MOCK struct mock *mock = mock_start();
    AUTO_FREE char *url = xformat("http://me:hunter2@%s", mock_url(mock) + strlen("http://"));
    setenv("OPENAI_BASE_URL", url, true);
    AUTO_ENDPOINT struct endpoint *endpoint = endpoint_from_environment();

    expect_same(ask(endpoint, "Hi"),
                "provider \"env\": the address must not hold a user name or password");
}

Test(exchange, a_key_command_runs_once_without_other_keys_until_its_key_is_refused)
{
    const char *fields = ",'key_command':['/bin/sh','-c','echo token-$$-$OPENAI_API_KEY; echo x']";
    AUTO_MOCK struct mock *mock = mock_start();
    setenv("OPENAI_API_KEY", KEY, true);
    mock_say(mock, "One");
    expect_same(ask_with(mock, fields), "");
    const char *first = authorisation(mock, 1);
    expect_contains(first, "Bearer token-");
    expect_lacks(first, KEY);

    mock_queue(mock, (struct mock_reply){401, .body = first});
    expect_contains(ask_with(mock, fields), "Bearer [key]");
    expect_same(authorisation(mock, 2), first);

    mock_say(mock, "Three");
    expect_same(ask_with(mock, fields), "");
    expect_lacks(authorisation(mock, 3), first);
}

Test(exchange, a_failing_key_command_is_explained)
{
    AUTO_MOCK struct mock *mock = mock_start();
    expect_contains(ask_with(mock, ",'key_command':['/bin/sh','-c','echo locked >&2; exit 2']"),
                    "key_command: /bin/sh exited with status 2: locked");
    expect_contains(ask_with(mock, ",'key_command':['/bin/sh','-c',':']"), "printed no key");
    cr_assert_eq(mock_requests(mock, NULL), 0);
}

Test(exchange, a_dead_server_fails_at_once_and_says_what_to_check)
{
    AUTO_MOCK struct mock *mock = mock_start();
    AUTO_ENDPOINT struct endpoint *dead =
        provider_with("'kind':'compatible','base_url':'%s'", mock_dead_url(mock));
    AUTO_FREE char *wanted = xformat("cannot reach provider \"p\" at %s: connection refused; check "
                                     "that the server is running on that port",
                                     mock_dead_url(mock));

    expect_same(ask(dead, "Hi"), wanted);
    cr_assert_eq(seen.waits, 0);
}

Test(exchange, retries_until_the_reply_begins)
{
    AUTO_MOCK struct mock *mock = mock_start();
    mock_queue(mock, (struct mock_reply){.drop = true});
    mock_queue(mock, (struct mock_reply){429, "Retry-After: 0.02\r\n"});
    mock_say(mock, "At last");

    expect_same(ask_with(mock, ""), "");

    expect_same(seen.parts.data, "At last");
    cr_assert(seen.waits == 2 && seen.wait_ms == 20);
    expect_contains(seen.reason.text, "too many requests");
    expect_same(mock_chat(mock, 3)->body.data, mock_chat(mock, 1)->body.data);
}

Test(exchange, gives_up_after_two_retries)
{
    AUTO_MOCK struct mock *mock = mock_start();
    mock_route(mock, "/v1/chat/completions", (struct mock_reply){503, AT_ONCE, "Loading model"});

    expect_contains(ask_with(mock, ""), "the server is busy (HTTP 503): Loading model");
    cr_assert_eq(mock_requests(mock, NULL), 3);
}

Test(exchange, a_reply_that_has_begun_is_kept_and_not_retried)
{
    AUTO_MOCK struct mock *mock = mock_start();
    mock_say_dropped(mock, "Half a");

    expect_contains(ask_with(mock, ""), "the connection was lost");

    expect_same(seen.parts.data, "Half a");
    cr_assert_eq(seen.waits, 0);
}

Test(exchange, an_overload_inside_a_stream_waits_and_can_be_cancelled)
{
    AUTO_MOCK struct mock *mock = mock_start();
    mock_queue(mock, (struct mock_reply){.body = "data: {\"error\":{\"code\":503}}\n\n"});
    seen.cancel_on_wait = true;

    ask_with(mock, "");

    cr_assert(seen.waits == 1 && seen.wait_ms == 500);
}

Test(exchange, cancelling_from_the_callback_closes_the_connection)
{
    AUTO_MOCK struct mock *mock = mock_start();
    int chat = mock_say_paused(mock, "First", "never sent");
    seen.cancel_on_growth = true;

    ask_with(mock, "");

    expect_same(seen.parts.data, "First");
    expect_abandoned(mock, chat);
}

Test(exchange, a_server_that_lingers_after_its_last_event_is_left)
{
    AUTO_MOCK struct mock *mock = mock_start();
    mock_queue(mock, (struct mock_reply){.body = SAYS("Hi") "data: [DONE]\n\n", .rest = ""});

    expect_same(ask_with(mock, ""), "");
    expect_abandoned(mock, 1);
}

Test(exchange, a_stall_fails)
{
    AUTO_MOCK struct mock *mock = mock_start();
    mock_say_paused(mock, "First", "never sent");
    setenv("LEVI_STALL_SECONDS", "1", true);

    expect_contains(ask_with(mock, ""), "nothing arrived for 1 second ");
    cr_assert_eq(seen.waits, 0);
}

Test(exchange, the_listener_hears_of_a_plain_json_reply)
{
    AUTO_MOCK struct mock *mock = mock_start();
    mock_queue(mock,
               (struct mock_reply){.body = "{\"choices\":[{\"message\":{\"content\":\"Hi\"}}]}"});

    expect_same(ask_with(mock, ""), "");
    expect_same(seen.parts.data, "Hi");
}

static struct endpoint *speaking(const char *kind, struct mock *mock)
{
    return provider_with("'kind':'%s','base_url':'%s'", kind, mock_origin(mock));
}

static void queue_loose(struct mock *mock, int status, const char *loose)
{
    AUTO_FREE char *body = requoted(loose);
    mock_queue(mock, (struct mock_reply){status, .body = body});
}

Test(exchange, a_paused_turn_is_sent_back_and_its_usage_adds_up)
{
    AUTO_MOCK struct mock *mock = mock_start();
    AUTO_ENDPOINT struct endpoint *endpoint = speaking("anthropic", mock);
    queue_loose(mock, 200, GROWS(0, "'text':'One'") STOPS("pause_turn"));
    queue_loose(mock, 200, GROWS(0, "'text':', two'") STOPS("end_turn"));

    expect_same(ask(endpoint, "Count"), "");

    expect_same(seen.parts.data, "One, two");
    cr_assert_eq(seen.reply->usage.output, 8);
    expect_json(json_first(json_get(mock_chat(mock, 2)->json, "messages"))->next,
                "{\"role\":\"assistant\",\"content\":[{\"type\":\"text\",\"text\":\"One\"}]}");
}

Test(exchange, a_continuation_repeats_the_request_but_not_for_ever)
{
    AUTO_MOCK struct mock *mock = mock_start();
    AUTO_ENDPOINT struct endpoint *endpoint = speaking("gemini", mock);
    const char *half = PARTS(
        "{'text':'a'}") "data: "
                        "{'candidates':[{'finishReason':'CONTINUATION','continuationToken':'t'}]}";
    queue_loose(mock, 200, half);
    queue_loose(mock, 200, PARTS("{'text':'b'}") ENDS("STOP"));
    expect_same(ask(endpoint, "Spell"), "");
    expect_same(seen.parts.data, "ab");
    expect_same(json_text(mock_chat(mock, 2)->json, "continuationToken"), "t");

    for (int i = 0; i < 20; i++)
        queue_loose(mock, 200, half);
    expect_contains(ask(endpoint, "Spell"), "it kept pausing");
}

Test(exchange, a_refused_signature_is_left_out_once)
{
    AUTO_MOCK struct mock *mock = mock_start();
    AUTO_ENDPOINT struct endpoint *endpoint = speaking("anthropic", mock);
    AUTO_JSON cJSON *stored =
        loose_json("{'role':'assistant','provider':'p','model':'m','parts':"
                   "[{'kind':'reasoning','opaque':{'signature':'STALE'}},{'text':'So'}]}");
    seen.earlier = message_from_json(stored);
    const char *refusal = "{'error':{'message':'Invalid `signature` in `thinking` block'}}";
    queue_loose(mock, 400, refusal);
    queue_loose(mock, 200, GROWS(0, "'text':'Fine'") STOPS("end_turn"));
    expect_same(ask(endpoint, "Go"), "");
    expect_contains(mock_chat(mock, 1)->body.data, "STALE");
    expect_lacks(mock_chat(mock, 2)->body.data, "STALE");

    queue_loose(mock, 400, refusal);
    queue_loose(mock, 400, refusal);
    expect_contains(ask(endpoint, "Go"), "Invalid `signature`");
}

Test(exchange, the_reply_names_a_fault_that_the_turn_can_mend)
{
    AUTO_MOCK struct mock *mock = mock_start();
    AUTO_ENDPOINT struct endpoint *endpoint = speaking("ollama", mock);
    AUTO_JSON cJSON *tools = loose_json("[{'name':'f'}]");
    queue_loose(mock, 400, "{'error':'the input length exceeds the context length'}");
    expect_contains(ask(endpoint, "Go"), "too long");
    cr_assert_eq(seen.reply->fault, FAULT_TOO_LONG);

    for (int offered = 0; offered < 2; offered++) {
        seen.tools = offered ? tools : NULL;
        queue_loose(mock, 400, "{'error':'m does not support tools'}");
        expect_contains(ask(endpoint, "Go"), "takes no tools");
        cr_assert_eq(seen.reply->fault, offered ? FAULT_NO_TOOLS : FAULT_OTHER);
    }
}

#define SAYS(text) DELTA("\"content\":\"" text "\"")

Test(exchange, very_large_events_keep_their_places)
{
    enum { LARGE = 3 << 20 };
    AUTO_MOCK struct mock *mock = mock_start();
    AUTO_FREE char *body =
        xformat(SAYS("a") SAYS("%*s") SAYS("c") SAYS("%*s") "data: [DONE]", LARGE, "b", LARGE, "d");
    mock_queue(mock, (struct mock_reply){.body = body});
    expect_same(ask_with(mock, ""), "");
    AUTO_FREE char *text = message_text(seen.reply);
    AUTO_FREE char *expected = xformat("a%*sc%*s", LARGE, "b", LARGE, "d");
    cr_assert(!strcmp(text, expected));
}

Test(exchange, a_very_large_error_does_not_show_the_key)
{
    AUTO_MOCK struct mock *mock = mock_start();
    setenv("SOME_KEY", KEY, 1);
    AUTO_FREE char *body =
        xformat(SAYS("a") "data: {\"error\": {\"message\": \"bad " KEY "\"}, \"more\": \"%*s\"}",
                3 << 20, "");
    mock_queue(mock, (struct mock_reply){.body = body});
    expect_contains(ask_with(mock, ",'key_env':'SOME_KEY'"), "bad [key]");
}
