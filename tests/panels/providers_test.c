#include "tests/panels/desk.h"

/* Starts the walk-through for a compatible server, and goes as far as the question of the key. */
static void connect_to(struct hud *hud, const char *url)
{
    press(hud, "ctrl+o");
    submit(hud, "Another server");
    submit(hud, url);
}

Test(hud_providers, with_none_it_says_so_and_keeps_the_message)
{
    AUTO_BOX struct sandbox *box = desk_open();
    sandbox_no_provider(box);
    AUTO_HUD struct hud *hud = desk_hud(box);
    expect_text(hud, "No provider");
    submit(hud, "Hello there");
    expect_wrapped(hud, "message is kept");

    mock_say(box->mock, "OK");
    connect_to(hud, mock_url(box->mock));
    press(hud, "enter");
    expect_text(hud, "test call");
    press(hud, "enter");
    expect_text(hud, "Connected");
    expect_contains(saved(box, "provider", "local"), mock_url(box->mock));

    mock_say(box->mock, "Hello at last.");
    press(hud, "enter");
    expect_same(mock_user_text(mock_chat(box->mock, 2)), "Hello there");
    expect_text(hud, "Hello at last.");
}

Test(hud_providers, connecting_stores_the_name_of_the_key_and_not_its_value)
{
    AUTO_BOX struct sandbox *box = desk_open();
    sandbox_no_provider(box);
    sandbox_set(box, "LAB_KEY", "sk-made-up-0123456789");
    AUTO_HUD struct hud *hud = desk_hud(box);
    mock_say(box->mock, "OK");
    connect_to(hud, mock_url(box->mock));
    submit(hud, "LAB_KEY");
    expect_text(hud, "test call");
    press(hud, "enter");
    expect_text(hud, "Connected");
    expect_same(json_text(mock_chat(box->mock, 1)->headers, "authorization"),
                "Bearer sk-made-up-0123456789");
    expect_contains(saved(box, "provider", "local"), "key_env: LAB_KEY");
    expect_lacks(saved(box, "provider", "local"), "sk-made-up");
    expect_lacks(hud_bytes(hud)->data, "sk-made-up");
}

Test(hud_providers, a_failed_test_call_saves_nothing)
{
    AUTO_BOX struct sandbox *box = desk_open();
    sandbox_no_provider(box);
    AUTO_HUD struct hud *hud = desk_hud(box);
    mock_queue(box->mock, (struct mock_reply){401, .body = "{\"error\": {\"message\": \"Who?\"}}"});
    connect_to(hud, mock_url(box->mock));
    press(hud, "enter");
    expect_text(hud, "test call");
    press(hud, "enter");
    expect_wrapped(hud, "Who?");
    press(hud, "enter");
    expect_text(hud, mock_url(box->mock));
    press(hud, "esc");
    expect_no_text(hud, mock_url(box->mock));
    expect_rows(box, "SELECT count(*) FROM documents WHERE type = 'provider'", "0");
}

Test(hud_providers, echo_answers_only_when_chosen)
{
    AUTO_BOX struct sandbox *box = desk_open();
    sandbox_no_provider(box);
    AUTO_HUD struct hud *hud = desk_hud(box);
    press(hud, "ctrl+o");
    submit(hud, "echo");
    submit(hud, "Say it back");
    expect_rows(box, "SELECT count(*) FROM messages WHERE instr(body, 'Say it back')", "2");
}

Test(hud_providers, a_dead_one_keeps_the_message)
{
    AUTO_BOX struct sandbox *box = desk_open();
    sandbox_set(box, "OPENAI_BASE_URL", mock_dead_url(box->mock));
    AUTO_HUD struct hud *hud = desk_hud(box);
    submit(hud, "Hello there");
    expect_wrapped(hud, "message is kept");
    expect_text(hud, "127.0.0.1");
    type(hud, ", again");
    expect_text(hud, "Hello there, again");
}

Test(hud_providers, a_failing_one_keeps_the_message_and_it_is_sent_once)
{
    AUTO_BOX struct sandbox *box = desk_open();
    AUTO_HUD struct hud *hud = desk_hud(box);
    mock_queue(box->mock,
               (struct mock_reply){400, .body = "{\"error\": {\"message\": \"Out of tea.\"}}"});
    submit(hud, "Hello there");
    expect_wrapped(hud, "Out of tea");
    press(hud, "enter");
    const struct mock_request *again = mock_chat(box->mock, 2);
    expect_same(mock_user_text(again), "Hello there");
    cr_assert_eq(json_count(json_get(again->json, "messages")), 2);
}

Test(hud_providers, a_dropped_reply_is_marked_incomplete)
{
    AUTO_BOX struct sandbox *box = desk_open();
    AUTO_HUD struct hud *hud = desk_hud(box);
    mock_say_dropped(box->mock, "An old po");
    submit(hud, "A haiku, please.");
    expect_text(hud, "incomplete");
    expect_text(hud, "An old po");
}

/* Ada is on provider near, the sandbox's mock. Provider far is `other`. */
static void two_providers(struct sandbox *box, struct mock *other)
{
    desk_import(box, sandbox_format(box,
                                    "{type: provider, name: near, base_url: '%s'}\n---\n"
                                    "{type: provider, name: far, base_url: '%s'}\n---\n"
                                    "{type: persona, name: ada, provider: near}\n",
                                    mock_url(box->mock), mock_url(other)));
}

/* Talks to the sandbox's mock, points ada at `other`, and sends again. */
static struct hud *switch_to(struct sandbox *box, struct mock *other)
{
    two_providers(box, other);
    struct hud *hud = desk_hud(box);
    mock_say(box->mock, "Noted.");
    submit(hud, "My secret is plums.");
    expect_rows(box, "SELECT status FROM runs", "done");
    press(hud, "f2 p enter");
    submit(hud, "far");
    press(hud, "esc f4");
    submit(hud, "What is it?");
    expect_text(hud, "Move the conversation?");
    cr_assert_eq(mock_chats(other), 0);
    return hud;
}

Test(hud_providers, a_conversation_moves_only_on_a_yes)
{
    AUTO_BOX struct sandbox *box = desk_open();
    AUTO_MOCK struct mock *other = mock_start();
    AUTO_HUD struct hud *hud = switch_to(box, other);
    press(hud, "enter");
    expect_no_text(hud, "Move the conversation?");
    press(hud, "enter");
    expect_text(hud, "Move the conversation?");
    cr_assert_eq(mock_chats(other), 0);
    choose(hud, "m", "Move it");
    expect_order(mock_chat(other, 1)->body.data, "plums", "What is it?");
}

Test(hud_providers, a_fresh_start_sends_the_new_provider_nothing_old)
{
    AUTO_BOX struct sandbox *box = desk_open();
    AUTO_MOCK struct mock *other = mock_start();
    AUTO_HUD struct hud *hud = switch_to(box, other);
    choose(hud, "n", "Start a new one");
    expect_same(mock_user_text(mock_chat(other, 1)), "What is it?");
    expect_lacks(mock_chat(other, 1)->body.data, "plums");
}

Test(hud_providers, a_change_in_mid_turn_neither_moves_it_nor_takes_the_keys)
{
    AUTO_BOX struct sandbox *box = desk_open();
    AUTO_MOCK struct mock *other = mock_start();
    two_providers(box, other);
    AUTO_HUD struct hud *hud = desk_hud(box);
    int slow = mock_call_paused(box->mock, "get_persona", "{}");
    submit(hud, "My secret is plums.");
    mock_chat(box->mock, slow);
    press(hud, "f2 p enter");
    submit(hud, "far");
    press(hud, "esc right enter");
    type(hud, "for bob, tell ");
    expect_text(hud, "for bob, tell");
    mock_release(box->mock, slow);
    expect_rows(box, "SELECT count(*) FROM runs WHERE ended IS NULL", "0");
    type(hud, "me more");
    expect_text(hud, "for bob, tell me more");
    cr_assert_eq(mock_chats(other), 0);
}
