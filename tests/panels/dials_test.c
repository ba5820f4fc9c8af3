#include "tests/panels/desk.h"

/* Sends the first message, and gives the request that it made. */
static const struct mock_request *try_it(struct sandbox *box, struct hud *hud)
{
    int chat = mock_say(box->mock, "Tried.");
    press(hud, "f4");
    submit(hud, "Try it.");
    expect_text(hud, "Tried.");
    return mock_chat(box->mock, chat);
}

Test(hud_dials, identity_sets_the_name_and_description)
{
    AUTO_BOX struct sandbox *box = desk_open();
    AUTO_HUD struct hud *hud = desk_hud(box);
    press(hud, "f2 I enter");
    submit(hud, "line");
    press(hud, "down enter");
    submit(hud, " of few words");
    save_once(hud, box, "adaline");
    expect_contains(saved(box, "persona", "adaline"), "description: A poet of few words");
}

Test(hud_dials, provider_and_model_are_picked_from_lists)
{
    AUTO_BOX struct sandbox *box = desk_open();
    AUTO_MOCK struct mock *other = mock_start();
    mock_route(other, "/v1/models",
               (struct mock_reply){.body = "{\"data\": [{\"id\": \"tiny\"}, {\"id\": \"vast\"}]}"});
    desk_import(
        box, sandbox_format(box, "{type: provider, name: lab, base_url: '%s'}", mock_url(other)));
    AUTO_HUD struct hud *hud = desk_hud(box);
    press(hud, "f2 p enter");
    submit(hud, "lab");
    press(hud, "down enter");
    expect_text(hud, "vast");
    submit(hud, "vast");
    save_once(hud, box, "ada");
    expect_contains(saved(box, "persona", "ada"), "provider: lab\nmodel: vast\n");

    press(hud, "f4");
    mock_say(other, "Hello.");
    submit(hud, "Hi");
    expect_same(json_text(mock_chat(other, 1)->json, "model"), "vast");
}

Test(hud_dials, sampling_is_tried_before_it_is_saved)
{
    AUTO_BOX struct sandbox *box = desk_open();
    AUTO_HUD struct hud *hud = desk_hud(box);
    press(hud, "f2 s enter");
    submit(hud, "0.25");
    press(hud, "down enter");
    submit(hud, "0.5");
    expect_text(hud, "trying draft");
    const cJSON *request = try_it(box, hud)->json;
    expect_json(json_get(request, "temperature"), "0.25");
    expect_json(json_get(request, "top_p"), "0.5");
    expect_revision(box, "ada", 1);
}

Test(hud_dials, a_value_out_of_range_is_refused_whole)
{
    AUTO_BOX struct sandbox *box = desk_open();
    AUTO_HUD struct hud *hud = desk_hud(box);
    press(hud, "f2 s enter");
    submit(hud, "25");
    expect_text(hud, "✗");
    press(hud, "esc esc");
    expect_no_text(hud, "✗");
    cr_assert_null(json_get(try_it(box, hud)->json, "temperature"));
}

Test(hud_dials, maps_are_ticked_and_unticked)
{
    AUTO_BOX struct sandbox *box = desk_open();
    desk_import(box, "{type: map, name: garden, rules: [{kind: must, text: Water the roses.}]}");
    AUTO_HUD struct hud *hud = desk_hud(box);
    press(hud, "f2 m /");
    submit(hud, "garden");
    submit(hud, "house");
    const char *system = mock_system(try_it(box, hud));
    expect_contains(system, "Water the roses.");
    expect_lacks(system, "Run the tests.");
    save_once(hud, box, "ada");
    expect_contains(saved(box, "persona", "ada"), "maps: [garden]");
}

Test(hud_dials, an_unticked_toolbank_takes_its_tools_away)
{
    AUTO_BOX struct sandbox *box = desk_open();
    AUTO_HUD struct hud *hud = desk_hud(box);
    press(hud, "f2 b /");
    submit(hud, "clock");
    cr_assert_not(mock_offered(try_it(box, hud), "time_now"));
    save_once(hud, box, "ada");
    expect_lacks(saved(box, "persona", "ada"), "clock");
}

Test(hud_dials, the_policy_withholds_an_unticked_tool)
{
    AUTO_BOX struct sandbox *box = desk_open();
    AUTO_HUD struct hud *hud = desk_hud(box);
    press(hud, "f2 T /");
    submit(hud, "save_persona");
    const struct mock_request *request = try_it(box, hud);
    cr_assert_not(mock_offered(request, "save_persona"));
    cr_assert(mock_offered(request, "get_persona"));
    save_once(hud, box, "ada");
    expect_order(saved(box, "persona", "ada"), "deny", "save_persona");
}

Test(hud_dials, the_policy_can_start_from_no_tools)
{
    AUTO_BOX struct sandbox *box = desk_open();
    AUTO_HUD struct hud *hud = desk_hud(box);
    press(hud, "f2 T * /");
    submit(hud, "get_persona");
    const struct mock_request *request = try_it(box, hud);
    cr_assert(mock_offered(request, "get_persona"));
    cr_assert_eq(json_count(json_get(request->json, "tools")), 1);
}
