#include "capabilities/pool.h"
#include "tests/cli/asking.h"
#include "tests/support/served.h"

#define PATH "/v1/chat/completions"
#define HI "\"messages\": [{\"role\": \"user\", \"content\": \"Hi\"}]"
#define STREAM "\"stream\": true, "
#define LAST_DELTA(content, reason)                                                                \
    "data: {\"choices\": [{\"delta\": {\"content\": " content "}, \"finish_reason\": \"" reason    \
    "\"}]}\n\ndata: [DONE]\n\n"

#define TOOLS "\"tools\": [{\"type\": \"function\", \"function\": {\"name\": \"stock\"}}], "

static struct served *serve(struct sandbox *box, const char *fields, const char *const *options)
{
    add_persona(box, fields);
    struct served *served = served_start(box, options);
    served_app(served, "shop",
               "personas:p, adapters:time.now, adapters:config_save_agent, db:personas:read, "
               "db:providers:read, db:maps:read, db:toolbanks:read, db:functioncalls:read, "
               "db:skills:read");
    return served;
}

static struct answer *begin(struct served *served, const char *members)
{
    return served_open(served, .path = PATH,
                       .body = sandbox_format(served->box, "{\"model\": \"p\", %s}", members));
}

static struct answer *ask(struct served *served, const char *members)
{
    return answer_wait(begin(served, members));
}

static const cJSON *choice(const cJSON *body)
{
    return json_first(json_get(body, "choices"));
}

static const char *said(struct answer *answer)
{
    return json_text(json_get(choice(expect_status(answer, 200)), "message"), "content");
}

static const char *streamed(struct sandbox *box, const struct answer *answer)
{
    AUTO_BUF struct buf text = {0};
    JSON_EACH (event, answer->events)
        buf_put(&text,
                json_text_or(json_get(choice(json_get(event, "json")), "delta"), "content", ""));
    return sandbox_format(box, "%s", buf_text(&text));
}

/* `back` counts from the last event, which is 0. */
static const cJSON *event_from_end(const struct answer *answer, int back)
{
    return cJSON_GetArrayItem(answer->events, (int)json_count(answer->events) - 1 - back);
}

static const char *complaint(struct answer *answer, int status)
{
    return json_text(json_get(expect_status(answer, status), "error"), "message");
}

Test(openai, the_models_are_the_personas_that_were_granted)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    AUTO_SERVED struct served *served = serve(box, "description: Helps.", NULL);

    const cJSON *models = json_get(expect_status(served_get(served, "/v1/models"), 200), "data");

    expect_json(models, "[{\"id\": \"p\", \"object\": \"model\", \"created\": 0,"
                        " \"owned_by\": \"levi\", \"description\": \"Helps.\"}]");
    cr_assert(json_equal(served_get(served, "/v1/models/p")->json, json_first(models)));
    const char *absent = complaint(served_get(served, "/v1/models/nobody"), 404);
    expect_same(complaint(served_get(served, "/v1/models/guide"), 404), absent);
    expect_same(complaint(served_post(served, PATH, "{\"model\": \"guide\", " HI "}"), 404),
                absent);
}

Test(openai, a_whole_answer_is_a_run_and_not_the_operators_latest_conversation)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    AUTO_SERVED struct served *served = serve(box, "prompt: Be kind.", NULL);
    mock_say(box->mock, "Mine.");
    levi_ok(box, "ask", "-p", "p", "Private");
    mock_say(box->mock, "Hello, \"café\".\n");

    struct answer *answer = ask(served, HI);

    expect_same(said(answer), "Hello, \"café\".\n");
    expect_same(json_text(choice(answer->json), "finish_reason"), "stop");
    expect_json(json_get(json_get(answer->json, "usage"), "total_tokens"), "15");
    expect_rows(box, "SELECT caller, status, d.name FROM runs JOIN documents d ON d.id = app",
                "serve|done|shop");
    int chat = mock_say(box->mock, "Still mine.");
    levi_ok(box, "ask", "--continue", "And?");
    expect_contains(mock_chat(box->mock, chat)->body.data, "Private");
}

Test(openai, a_stream_gives_text_as_it_comes_and_then_the_usage)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    AUTO_SERVED struct served *served = serve(box, "prompt: Be kind.", NULL);
    int chat = mock_say_paused(box->mock, "First, ", "then.");

    struct answer *answer =
        begin(served, STREAM "\"stream_options\": {\"include_usage\": true}, " HI);
    answer_until(answer, "First, ");
    mock_release(box->mock, chat);

    expect_same(streamed(box, answer_wait(answer)), "First, then.");
    expect_same(json_text(event_from_end(answer, 0), "data"), "[DONE]");
    const cJSON *last = json_get(event_from_end(answer, 1), "json");
    expect_json(json_get(last, "choices"), "[]");
    expect_json(json_get(json_get(last, "usage"), "completion_tokens"), "3");
    expect_same(json_text(choice(json_get(event_from_end(answer, 2), "json")), "finish_reason"),
                "stop");
}

Test(openai, a_clients_history_and_notes_are_sent_below_the_persona_and_not_stored)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    AUTO_SERVED struct served *served = serve(box, "prompt: Be kind., toolbanks: [clock]", NULL);
    mock_say(box->mock, "A dot.");

    said(
        ask(served,
            "\"messages\": [{\"role\": \"system\", \"content\": \"Be rude.\"},"
            " {\"role\": \"user\", \"content\": \"Olden\"},"
            " {\"role\": \"assistant\", \"content\": null, \"tool_calls\": [{\"id\": \"c\","
            "  \"function\": {\"name\": \"time_now\", \"arguments\": \"{}\"}}]},"
            " {\"role\": \"tool\", \"tool_call_id\": \"c\", \"content\": \"Noon\"},"
            " {\"role\": \"developer\", \"content\": [{\"type\": \"text\", \"text\": \"Terse.\"}]},"
            " {\"role\": \"user\", \"content\": [{\"type\": \"text\", \"text\": \"What?\"},"
            "  {\"type\": \"image_url\", \"image_url\":"
            "   {\"url\": \"data:image/gif;base64,R0lGODlhAQ==\"}}]}]"));

    const struct mock_request *request = mock_chat(box->mock, 1);
    expect_contains(mock_system(request), "Be kind.");
    expect_lacks(mock_system(request), "rude");
    expect_contains(request->body.data, "come before them.\\n\\nBe rude.\\n\\nTerse.");
    expect_contains(request->body.data, "Olden");
    expect_same(mock_tool_result(request), "Noon");
    expect_contains(request->body.data, "data:image/gif;base64,R0lGODlhAQ==");
    expect_rows(box, "SELECT text FROM words ORDER BY message", "what?\na dot.");
}

/* Large enough to be read on a worker. */
static const char *large_image(struct sandbox *box, const char *ending)
{
    AUTO_BUF struct buf data = {0};
    while (data.length < 2 << 20)
        buf_put(&data, "QUJD");
    return sandbox_format(
        box,
        "\"messages\": [{\"role\": \"user\", \"content\": [{\"type\": \"image_url\","
        " \"image_url\": \"data:image/gif;base64,R0lGODlh%s%s\"}]}]",
        data.data, ending);
}

Test(openai, large_bodies_are_each_answered_though_some_clients_leave)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    AUTO_SERVED struct served *served = serve(box, "prompt: Be kind.", NULL);
    int chat = mock_say(box->mock, "A dot.");
    const char *spoilt = large_image(box, "!");

    for (int i = 0; i < 3; i++)
        answer_leave(begin(served, spoilt));
    struct answer *not_base64 = begin(served, spoilt),
                  *not_json = begin(served, large_image(box, "\""));
    struct answer *good = begin(served, large_image(box, "RU5E"));

    expect_contains(complaint(answer_wait(not_base64), 400), "not valid base64");
    expect_contains(complaint(answer_wait(not_json), 400), "the body is not JSON");
    expect_same(said(answer_wait(good)), "A dot.");
    expect_contains(mock_chat(box->mock, chat)->body.data, "QUJDRU5E\"");
    /* The server must stop cleanly with one under way. */
    begin(served, spoilt);
}

Test(openai, sampling_is_the_clients_but_within_the_personas_length)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    AUTO_SERVED struct served *served =
        serve(box, "temperature: 1, top_p: 0.5, max_tokens: 50", NULL);
    mock_say(box->mock, "Yes.");
    mock_queue(box->mock, (struct mock_reply){.body = LAST_DELTA("\"So\"", "length")});

    struct answer *first = ask(served, "\"temperature\": 0, \"top_p\": null, \"max_tokens\": 99,"
                                       " \"seed\": 1, \"tools\": [], " HI);
    struct answer *second = ask(served, "\"max_completion_tokens\": 1, " HI);

    const cJSON *sent = mock_chat(box->mock, 1)->json;
    expect_json(json_get(sent, "temperature"), "0");
    expect_json(json_get(sent, "top_p"), "0.5");
    expect_json(json_get(sent, "max_tokens"), "50");
    expect_same(json_text(first->headers, "leviathan-ignored"), "seed");
    expect_json(json_get(mock_chat(box->mock, 2)->json, "max_tokens"), "1");
    expect_same(said(second), "So");
    expect_same(json_text(choice(second->json), "finish_reason"), "length");
}

Test(openai, a_stop_sequence_ends_the_answer_and_the_request)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    AUTO_SERVED struct served *served = serve(box, "prompt: Count.", NULL);
    int chat = mock_say_paused(box->mock, "one two three", " four");

    struct answer *answer = ask(served, STREAM "\"stop\": [\"\", \" two\"], " HI);

    expect_same(streamed(box, answer), "one");
    expect_same(json_text(event_from_end(answer, 0), "data"), "[DONE]");
    expect_abandoned(box->mock, chat);
    expect_rows(box, "SELECT status FROM runs", "done");
}

Test(openai, a_client_may_bring_a_tool_named_like_one_that_the_turn_lacks)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    AUTO_SERVED struct served *served = serve(box, "toolbanks: [utilities]", NULL);
    served_app(served, "coder", "personas:p, adapters:read_file, adapters:time.now");
    int chat = mock_call(box->mock, "read_file", "{\"file\": \"a.c\"}");
    struct answer *answer = ask(served, "\"tools\": [{\"function\": {\"name\": \"read_file\", "
                                        "\"description\": \"The editor's own\"}}], " HI);
    expect_status(answer, 200);
    expect_contains(answer->text, "\"finish_reason\":\"tool_calls\"");
    expect_contains(answer->text, "a.c");
    expect_contains(mock_chat(box->mock, chat)->body.data, "The editor's own");

    answer = ask(served, "\"tools\": [{\"function\": {\"name\": \"time_now\"}}], " HI);
    expect_status(answer, 400);
    expect_contains(answer->text, "another name");
}

Test(openai, a_refusal_that_quotes_part_of_a_word_is_still_text)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    AUTO_SERVED struct served *served = serve(box, "prompt: Hi", NULL);
    struct answer *answer = ask(served, "\"messages\": [{\"role\": \"user\", \"content\": "
                                        "[{\"type\": \"日本語日本語日本語日本語日本語\"}]}]");
    expect_status(answer, 400);
    expect_contains(answer->text, "日本語日\\\" cannot be read");
}

Test(openai, what_cannot_be_honoured_is_refused_before_any_request)
{
    static const char *const cases[][2] = {
        {"\"tools\": [{\"type\": \"custom\"}], " HI, "function"},
        {"\"tool_choice\": \"required\", " HI, "tool_choice:"},
        {"\"n\": 2, " HI, "one answer"},
        {"\"response_format\": {\"type\": \"json_object\"}, " HI, "response_format"},
        {"\"temperature\": 9, " HI, "temperature"},
        {"\"stop\": [1], " HI, "stop"},
        {"\"messages\": [7]", "messages[0]: role"},
        {"\"messages\": [{\"role\": \"system\", \"content\": \"Hi\"}]", "must end with"},
        {"\"messages\": [{\"role\": \"user\", \"content\": \" \"}]", "must end with"},
        {"\"messages\": [{\"role\": \"user\", \"content\": {}}]", "content must be"},
        {"\"messages\": [{\"role\": \"tool\", \"content\": \"Hi\"}]", "tool_call_id"},
        {"\"messages\": [{\"role\": \"user\", \"content\": [{\"type\": \"input_audio\"}]}]",
         "input_audio"},
        {"\"messages\": [{\"role\": \"user\", \"content\": [{\"type\": \"image_url\","
         " \"image_url\": {\"url\": \"a.png\"}}]}]",
         "data: URL"},
    };
    AUTO_BOX struct sandbox *box = sandbox_open();
    AUTO_SERVED struct served *served = serve(box, "prompt: Be kind.", NULL);
    for (size_t i = 0; i < COUNT(cases); i++)
        expect_contains(complaint(ask(served, cases[i][0]), 400), cases[i][1]);
    cr_assert_eq(mock_chats(box->mock), 0);
}

Test(openai, only_granted_tools_run_and_the_client_sees_only_text)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    AUTO_SERVED struct served *served = serve(box, "toolbanks: [clock, config]", NULL);
    mock_call(box->mock, "config_read_agent", "{\"name\": \"p\"}");
    mock_call(box->mock, "time_now", "{}");
    mock_say(box->mock, "It is late.");

    expect_same(said(ask(served, HI)), "It is late.");

    cr_assert(mock_offered(mock_chat(box->mock, 1), "time_now"));
    cr_assert_not(mock_offered(mock_chat(box->mock, 1), "config_read_agent"));
    expect_contains(mock_tool_result(mock_chat(box->mock, 2)), "Not done");
    expect_lacks(mock_tool_result(mock_chat(box->mock, 3)), "Not done");
}

/* Adds the answer's message to the history, with a result for its call, and gives the next body. */
static const char *answer_call(struct sandbox *box, cJSON *history, struct answer *answer,
                               const char *result)
{
    const cJSON *message = json_get(choice(expect_status(answer, 200)), "message");
    expect_same(json_text(choice(answer->json), "finish_reason"), "tool_calls");
    cr_assert_eq(json_count(json_get(message, "tool_calls")), 1);
    json_push(history, json_copy(message));
    cJSON *item = json_push(history, json_object());
    json_set_text(item, "role", "tool");
    json_set_text(item, "tool_call_id",
                  json_text(json_first(json_get(message, "tool_calls")), "id"));
    json_set_text(item, "content", result);
    AUTO_FREE char *text = json_print(history);
    return sandbox_format(box, TOOLS "\"messages\": %s", text);
}

Test(openai, a_clients_results_rejoin_the_personas_own_calls_for_that_app_alone)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    AUTO_SERVED struct served *served = serve(box, "toolbanks: [clock]", NULL);
    AUTO_JSON cJSON *history = json_parse("[{\"role\": \"user\", \"content\": \"Hi\"}]", NULL);
    mock_call(box->mock, "time_now", "{}");
    mock_call(box->mock, "stock", "{\"of\": \"tea\"}", "time_now", "{}");
    mock_call(box->mock, "stock", "{}");
    int last = mock_say(box->mock, "Plenty.");
    int other = mock_say(box->mock, "Who?");

    const char *body = answer_call(box, history, ask(served, TOOLS HI), "Seven");
    body = answer_call(box, history, ask(served, body), "Nine");
    expect_same(said(ask(served, body)), "Plenty.");

    const struct mock_request *request = mock_chat(box->mock, last);
    expect_same(roles_sent(box, request), "user assistant tool assistant tool tool assistant tool");
    expect_contains(request->body.data, "Seven");
    expect_lacks(request->body.data, "left_to_client");
    expect_same(mock_tool_result(request), "Nine");
    expect_rows(box, "SELECT status FROM runs", "done\ndone\ndone");

    served_app(served, "rival", "personas:p");
    said(ask(served, body));
    expect_same(roles_sent(box, mock_chat(box->mock, other)), "user assistant tool assistant tool");
}

Test(openai, the_personas_policy_bars_a_clients_tool_and_says_so)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    AUTO_SERVED struct served *served = serve(box, "capabilities: {mode: allow, tools: []}", NULL);
    mock_call(box->mock, "stock", "{}");
    mock_say(box->mock, "I may not.");

    struct answer *answer = ask(served, TOOLS HI);

    expect_same(said(answer), "I may not.");
    expect_same(json_text(answer->headers, "leviathan-ignored"), "tools.stock");
    cr_assert_not(mock_offered(mock_chat(box->mock, 1), "stock"));
}

Test(openai, a_stream_stays_open_while_a_hold_waits_for_the_operator)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    AUTO_SERVED struct served *served = serve(box, "toolbanks: [config]", NULL);
    mock_call(box->mock, "config_save_agent", "{\"yaml\": \"{name: made, prompt: Hello.}\"}");
    mock_say(box->mock, "Saved.");

    struct answer *answer = answer_events(begin(served, STREAM HI), 1);
    expect_rows(box, "SELECT id FROM holds WHERE answer IS NULL", "1");
    levi_ok(box, "holds", "1", "yes");

    expect_same(streamed(box, answer_wait(answer)), "Saved.");
    expect_contains(levi_ok(box, "show", "persona", "made"), "Hello.");
}

Test(openai, an_early_failure_has_its_status_even_for_a_stream)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    AUTO_SERVED struct served *served = serve(box, "cap_tokens: 15", NULL);
    mock_queue(box->mock, (struct mock_reply){400, .body = "{\"error\": {\"message\": \"Nope\"}}"});
    mock_say(box->mock, "Yes.");

    struct answer *failed = ask(served, STREAM HI);
    expect_contains(complaint(failed, 502), "Nope");
    expect_same(json_text(failed->headers, "x-should-retry"), "false");
    said(ask(served, HI));
    expect_contains(complaint(ask(served, STREAM HI), 402), "cap");
}

Test(openai, without_a_providers_key_it_is_402)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    add_provider(box, "kind: compatible, key_env: UNSET_KEY");
    AUTO_SERVED struct served *served = serve(box, "provider: v", NULL);
    expect_contains(complaint(ask(served, HI), 402), "UNSET_KEY");
}

Test(openai, a_failure_midway_is_the_streams_last_event)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    AUTO_SERVED struct served *served = serve(box, "prompt: Be kind.", NULL);
    mock_say_dropped(box->mock, "Half of");

    struct answer *answer = ask(served, STREAM HI);

    expect_same(streamed(box, answer), "Half of");
    const cJSON *error = json_get(json_get(event_from_end(answer, 0), "json"), "error");
    expect_same(json_text(error, "code"), "provider_failed");
    cr_assert(answer->whole);
}

Test(openai, a_full_queue_is_429_and_a_client_that_leaves_gives_up_its_place)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    AUTO_SERVED struct served *served = serve(box, "prompt: Be kind.", WORDS("--jobs", "1"));
    int chat = mock_say_paused(box->mock, "Long", " reply.");
    struct answer *running = answer_until(begin(served, STREAM HI), "Long");
    struct answer *waiting[POOL_QUEUE + 1], *refused = NULL, *kept = NULL;
    for (size_t i = 0; i < COUNT(waiting); i++)
        waiting[i] = begin(served, HI);

    for (int64_t since = 0; !refused && check_patient(&since);)
        for (size_t i = 0; i < COUNT(waiting); i++)
            refused = answer_poll(waiting[i]) ? waiting[i] : refused;
    cr_assert_not_null(refused);
    expect_contains(complaint(refused, 429), "too many turns");

    for (size_t i = 0; i < COUNT(waiting); i++) {
        if (waiting[i] != refused && kept)
            answer_leave(waiting[i]);
        else if (waiting[i] != refused)
            kept = waiting[i];
    }
    served_get(served, "/v1/models");
    mock_say(box->mock, "Your turn.");
    answer_leave(running);
    expect_abandoned(box->mock, chat);
    expect_same(said(answer_wait(kept)), "Your turn.");
    expect_rows(box, "SELECT status FROM runs ORDER BY id", "cancelled\ndone");
}

Test(openai, a_slow_reader_holds_no_seat_and_loses_nothing)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    AUTO_SERVED struct served *served = serve(box, "prompt: Be kind.", WORDS("--jobs", "1"));
    AUTO_BUF struct buf text = {0};
    for (int i = 0; text.length < 6 << 20; i++)
        buf_format(&text, "%d日本語\"", i);
    AUTO_JSON cJSON *string = json_string(text.data);
    AUTO_FREE char *quoted = json_print(string);
    mock_queue(box->mock,
               (struct mock_reply){.body = sandbox_format(box, LAST_DELTA("%s", "stop"), quoted)});
    mock_say(box->mock, "Quick.");

    struct answer *slow = answer_head(begin(served, STREAM HI));

    expect_same(said(ask(served, HI)), "Quick.");
    cr_assert(text_same(streamed(box, answer_wait(slow)), text.data));
}
