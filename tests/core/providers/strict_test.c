#include "tests/core/providers/strict.h"

#include "core/providers/dialect.h"
#include "core/providers/history.h"
#include "tests/support/dice.h"
#include "tests/support/hud.h"

#define KEY "sk-test-0123456789"

static struct sandbox *served_by(const struct service *service)
{
    struct sandbox *box = sandbox_open();
    sandbox_set(box, "TEST_KEY", KEY);
    const char *yaml = sandbox_format(
        box, "{type: provider, name: p, kind: %s, base_url: '%s', key_env: TEST_KEY, model: %s}",
        service->kind, mock_origin(box->mock), service->model);
    expect_ok(levi_piped(box, yaml, "import", "--trust", "-"));
    return box;
}

static void queue(struct sandbox *box, const struct service *service, int number, bool calls)
{
    AUTO_FREE char *stream = service->reply(number, calls);
    mock_queue(box->mock, (struct mock_reply){.body = stream, .piece = 7});
}

/* Judges each of the first `count` chats, and gives the signatures in the last. */
static int judge_chats(struct sandbox *box, const struct service *service, int count)
{
    AUTO_JSON cJSON *bodies = json_array();
    int signatures = 0;
    for (int i = 1; i <= count; i++) {
        json_push(bodies, json_copy(mock_chat(box->mock, i)->json));
        signatures = service->judge(bodies);
    }
    return signatures;
}

static void expect_tool_loop(const struct service *service, const char *path, const char *header)
{
    AUTO_BOX struct sandbox *box = served_by(service);
    for (int i = 1; i <= 3; i++)
        queue(box, service, i, i < 3);

    expect_contains(levi_ok(box, "ask", "Time?"), "Done.");

    cr_assert_eq(judge_chats(box, service, 3), 2);
    expect_same(mock_chat(box->mock, 3)->path, path);
    expect_same(json_text(mock_chat(box->mock, 3)->headers, header), KEY);
}

Test(strict, anthropic_takes_a_tool_loop_with_its_thinking)
{
    expect_tool_loop(&strict_anthropic, "/v1/messages", "x-api-key");
}

Test(strict, gemini_takes_a_tool_loop_with_its_signatures)
{
    expect_tool_loop(&strict_gemini, "/v1/models/gemini-3.8-flash:streamGenerateContent?alt=sse",
                     "x-goog-api-key");
}

Test(strict, a_panel_that_opens_inside_a_tool_loop_costs_only_the_stale_thinking)
{
    AUTO_BOX struct sandbox *box = served_by(&strict_anthropic);
    AUTO_FREE char *first = strict_anthropic.reply(1, true);
    mock_queue(box->mock, (struct mock_reply){.body = ":\n", .rest = first});
    queue(box, &strict_anthropic, 2, true);
    queue(box, &strict_anthropic, 3, false);
    AUTO_HUD struct hud *hud = hud_start(box, 120, 40);
    type(hud, "Time?");
    press(hud, "enter");
    const cJSON *tools = json_get(mock_chat(box->mock, 1)->json, "tools");

    press(hud, "f3");
    expect_text(hud, "Maps ▸");
    mock_release(box->mock, 1);

    cr_assert_not(json_equal(tools, json_get(mock_chat(box->mock, 2)->json, "tools")));
    cr_assert_eq(judge_chats(box, &strict_anthropic, 3), 1);
}

static struct message *add(struct history *chat, enum role role, const char *text)
{
    struct message *message = message_new(role);
    if (text)
        message_append(message, PART_TEXT, text, strlen(text));
    VEC_PUSH(chat->messages, message);
    return message;
}

static void receive(struct message *reply, const struct endpoint *endpoint, const char *binding,
                    const char *stream)
{
    struct reading reading;
    reading_start(&reading, endpoint->kind->dialect, reply);
    reading.binding = binding;
    reading_feed(&reading, stream, strlen(stream));
    cr_assert(reading_end(&reading, NULL));
    reading_free(&reading);
}

/* What may become of a reply: a cancel, another provider, a crash during a tool, or an answer. */
static void befall(struct dice *dice, struct history *chat, struct message *reply)
{
    reply->status = dice_roll(dice, 6) ? MESSAGE_COMPLETE : MESSAGE_INCOMPLETE;
    bool foreign = !dice_roll(dice, 6);
    xreplace(&reply->provider, foreign ? "another" : "p");
    VEC_EACH (part, reply->parts) {
        if (part->kind == PART_CALL && foreign)
            xreplace(&part->call_id, "functions.f:0");
        if (part->kind == PART_CALL && dice_roll(dice, 5))
            xreplace(&message_add(add(chat, ROLE_TOOL, NULL), PART_RESULT)->call_id, part->call_id);
    }
    if (dice_roll(dice, 4) < (message_has(reply, PART_CALL) ? 1U : 3U))
        add(chat, ROLE_USER, "More");
}

static int converse(struct dice *dice, const struct service *service)
{
    static const char *const offers[] = {"[]", "[{'name':'time_now'}]", "[{'name':'other'}]"};
    AUTO_ENDPOINT struct endpoint *endpoint = provider_with("'kind':'%s'", service->kind);
    AUTO_JSON cJSON *sampling = loose_json("{'temperature':0.5}");
    AUTO_JSON cJSON *bodies = json_array();
    AUTO_HISTORY struct history chat = {0};
    add(&chat, ROLE_USER, "Go");
    size_t offer = 1, first = 0;
    int signatures = 0;
    for (int number = 1; number <= 10; number++) {
        offer = dice_roll(dice, 4) ? offer : dice_roll(dice, COUNT(offers));
        first = dice_roll(dice, 8) ? first : dice_roll(dice, chat.messages.count);
        AUTO_JSON cJSON *tools = loose_json(offers[offer]);
        struct request request = {service->model,
                                  dice_roll(dice, 4) ? "Be." : "Be brief.",
                                  tools,
                                  sampling,
                                  chat.messages.at + first,
                                  chat.messages.count - first};
        AUTO_HISTORY struct history sent = history_repair(endpoint, &request);
        if (!sent.messages.count)
            break;
        json_push(bodies, exchange_body(endpoint, &request));
        signatures += service->judge(bodies);

        struct message *reply = add(&chat, ROLE_ASSISTANT, NULL);
        xreplace(&reply->model, service->model);
        AUTO_FREE char *stream = service->reply(number, dice_roll(dice, 2));
        receive(reply, endpoint, sent.binding, stream);
        befall(dice, &chat, reply);
    }
    return signatures;
}

Test(strict, no_change_of_prompt_tools_or_history_gets_a_request_refused,
     .init = forget_environment)
{
    struct dice dice = {4};
    int anthropic = 0, gemini = 0;
    for (int round = 0; round < 150; round++) {
        anthropic += converse(&dice, &strict_anthropic);
        gemini += converse(&dice, &strict_gemini);
    }
    cr_assert(anthropic > 150 && gemini > 150, "signatures were dropped without need");
}
