#include "tests/panels/talk.h"

/* The body that the inspector shows, from rows that do not wrap. */
static cJSON *shown_body(struct hud *hud)
{
    expect_text(hud, "include_usage");
    AUTO_BUF struct buf text = {0};
    const char *row = strstr(hud_screen(hud), "▸{");
    cr_assert_not_null(row, "%s", hud_screen(hud));
    for (row += strlen("▸"); row; row = strstr(strchr(row, '\n'), "┃")) {
        row += text_starts(row, "┃") ? strlen("┃") : 0;
        buf_add(&text, row, (size_t)(strstr(row, "┃") - row));
    }
    cJSON *body = cJSON_Parse(text.data);
    cr_assert_not_null(body, "%s", hud_screen(hud));
    return body;
}

Test(hud_inspector, its_json_is_what_the_provider_gets)
{
    AUTO_BOX struct sandbox *box = desk_open();
    desk_import(box, "{type: persona, name: ada, prompt: Answer in haiku., temperature: 0.5}");
    AUTO_HUD struct hud *hud = hud_start(box, 140, 60, "--persona", "ada");
    press(hud, "alt+a");
    exchange(box, hud, "A fruit?", "Plum.");
    type(hud, "A tree?");
    press(hud, "f6 v");
    expect_text(hud, "next turn, as shipped");
    AUTO_JSON cJSON *next = shown_body(hud);
    press(hud, "h");
    expect_text(hud, "sent for message 2");
    AUTO_JSON cJSON *past = shown_body(hud);
    expect_json(past, sent(box, 1));
    press(hud, "esc enter");
    expect_json(next, sent(box, 2));
}

Test(hud_inspector, a_large_attachment_is_read_and_counted_unless_it_cannot_be_sent)
{
    AT_THE_DESK;
    sandbox_write(box, "long.txt", sandbox_format(box, "%s\nThe end.", numbered(box, 1, 30000)));
    sandbox_write(box, "bad.txt", sandbox_format(box, "%s\xff", numbered(box, 1, 30000)));
    press(hud, "alt+a");
    type(hud, "Read @long.txt ");
    press(hud, "f6");
    expect_text(hud, "k tokens");
    press(hud, "G");
    expect_text(hud, "The end.");
    press(hud, "esc");
    type(hud, "@bad.txt ");
    press(hud, "f6");
    expect_text(hud, " tokens");
    expect_no_text(hud, "k tokens");
}

Test(hud_inspector, an_edit_shows_without_what_it_replaces)
{
    AT_THE_DESK;
    press(hud, "alt+a");
    exchange(box, hud, "A fruit?", "Plum.");
    press(hud, "alt+e f6 end");
    expect_text(hud, "Messages");
    expect_no_text(hud, "Plum.");
}

Test(hud_inspector, enter_goes_to_the_field_or_the_rule)
{
    AT_THE_DESK;
    press(hud, "f6");
    int top = cell_at(hud, "To  ").row;
    for (int rows = cell_at(hud, "Run the tests.").row - top; rows--;)
        press(hud, "down");
    press(hud, "enter");
    expect_no_text(hud, "Inspector");
    expect_text(hud, "Maps ▸ house");
    press(hud, "enter");
    expect_text(hud, "They catch slips.");
    press(hud, "esc");
    press(hud, "f6");
    expect_text(hud, "persona ada prompt");
    press(hud, "down down down enter");
    expect_no_text(hud, "Inspector");
    press(hud, "ctrl+end");
    type(hud, " Rhyme.");
    expect_text(hud, "Answer in haiku. Rhyme.");
}

Test(hud_try, it_goes_to_the_draft_as_shipped_and_without_history)
{
    AT_THE_DESK;
    exchange(box, hud, "A fruit?", "Plum.");
    exchange(box, hud, "A tree?", "Oak.");
    const char *const places[] = {"f2", "f2 e ctrl+end !", "f3"};
    for (size_t i = 0; i < COUNT(places); i++) {
        const char *reply = sandbox_format(box, "Elm %zu.", i);
        int chat = mock_say(box->mock, reply);
        press(hud, places[i]);
        press(hud, "f7");
        const struct mock_request *request = mock_chat(box->mock, chat);
        expect_same(mock_user_text(request), "A tree?");
        expect_lacks(request->body.data, "Plum.");
        expect_lacks(request->body.data, "Elm");
        cr_assert_not(mock_offered(request, "read_conversation"));
        expect_contains(mock_system(request), i ? "haiku.!" : "haiku.");
        expect_text(hud, reply);
    }
    expect_text(hud, "try 3 of 3");
}

Test(hud_try, a_failed_try_leaves_the_input_alone)
{
    AT_THE_DESK;
    exchange(box, hud, "A fruit?", "Plum.");
    type(hud, "half a thought");
    press(hud, "f7");
    expect_text(hud, "✗");
    expect_text(hud, "› half a thought");
}

Test(hud_try, it_repeats_what_was_last_typed_among_the_tries)
{
    AT_THE_DESK;
    exchange(box, hud, "A fruit?", "Plum.");
    mock_say(box->mock, "Quince.");
    press(hud, "f7");
    expect_text(hud, "Quince.");
    exchange(box, hud, "A tree?", "Oak.");
    press(hud, "esc f7");
    expect_same(mock_user_text(mock_chat(box->mock, 4)), "A tree?");
}

Test(hud_try, it_never_borrows_what_was_said_to_another_persona)
{
    AT_THE_DESK;
    exchange(box, hud, "A fruit?", "Plum.");
    press(hud, "f2 right f7");
    expect_text(hud, "Type a message to try");
    cr_assert_eq(mock_chats(box->mock), 1);
}

Test(hud_inspector, an_edit_from_before_a_cut_shows_as_it_will_be_sent)
{
    AT_THE_DESK;
    press(hud, "alt+a");
    exchange(box, hud, "A fruit?", "Plum.");
    exchange(box, hud, "A tree?", "Oak.");
    press(hud, "ctrl+p");
    submit(hud, "Summarise or drop");
    choose(hud, "d", "Drop them");
    press(hud, "alt+e f6 end");
    expect_text(hud, "Inspector");
    expect_text(hud, "Plum.");
    expect_no_text(hud, "are left out");
}

Test(hud_inspector, a_long_request_is_shown_to_its_end)
{
    AUTO_BOX struct sandbox *box = desk_open();
    mock_say(box->mock, "Read it.");
    expect_ok(
        levi_piped(box, sandbox_format(box, "%0600000d\nLast words.", 0), "ask", "-p", "ada"));
    AUTO_HUD struct hud *hud = desk_hud(box);
    press(hud, "f8 enter f6");
    expect_text(hud, "To  ");
    press(hud, "end");
    expect_text(hud, "Last words.");
}

Test(hud_inspector, it_tells_of_an_amended_retry)
{
    AUTO_BOX struct sandbox *box = desk_open();
    desk_import(box,
                sandbox_format(box,
                               "{type: provider, name: g, kind: gemini, base_url: '%s', model: m}"
                               "\n---\n{type: persona, name: ada, provider: g}",
                               mock_origin(box->mock)));
    mock_queue(box->mock, (struct mock_reply){
                              200, .body = "data: "
                                           "{\"candidates\":[{\"finishReason\":\"CONTINUATION\","
                                           "\"continuationToken\":\"t\"}]}\n\n"});
    mock_queue(
        box->mock,
        (struct mock_reply){
            200, .body = "data: {\"candidates\":[{\"content\":{\"parts\":[{\"text\":\"Plum.\"}]},"
                         "\"finishReason\":\"STOP\"}]}\n\n"});
    AUTO_HUD struct hud *hud = desk_hud(box);
    submit(hud, "A fruit?");
    expect_text(hud, "Plum.");
    press(hud, "f6 h");
    expect_text(hud, "Sent again to go on with a reply that had paused.");
}

Test(hud_inspector, a_served_request_shows_without_what_only_its_client_has)
{
    AUTO_BOX struct sandbox *box = desk_open();
    mock_say(box->mock, "Plum.");
    levi_ok(box, "ask", "-p", "ada", "A fruit?");
    sandbox_query(box,
                  "UPDATE events SET data = json_set(data, '$.unkept', 4) WHERE kind = 'request'");
    AUTO_HUD struct hud *hud = desk_hud(box);
    press(hud, "f8 enter f6 h");
    expect_text(hud, "also sent 4 earlier messages");
    expect_text(hud, "Answer in haiku.");
}
