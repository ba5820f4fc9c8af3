#include "core/docs/doctype.h"
#include "tests/panels/desk.h"

static const char *lab(struct sandbox *box, const char *fields)
{
    return sandbox_format(box, "{type: provider, name: lab, base_url: \"%s\", %s}",
                          mock_url(box->mock), fields);
}

static struct sandbox *lab_open(const char *fields)
{
    struct sandbox *box = desk_open();
    desk_import(box, lab(box, fields));
    return box;
}

static struct hud *open_tab(struct sandbox *box, const char *tab)
{
    struct hud *hud = desk_hud(box);
    press(hud, tab);
    return hud;
}
#define TOOLBANKS "alt+6"
#define PROVIDERS "alt+7"

/* From the list. */
static void go_to_field(struct hud *hud, const char *field)
{
    press(hud, "enter");
    JSON_EACH (property, json_get(doctype_schema(provider_type), "properties")) {
        if (text_same(property->string, field))
            break;
        if (!text_same(property->string, "type"))
            press(hud, "down");
    }
}

Test(catalogue, a_toolbank_is_made_filled_and_saved)
{
    AUTO_BOX struct sandbox *box = desk_open();
    AUTO_HUD struct hud *hud = open_tab(box, TOOLBANKS);
    press(hud, "n");
    submit(hud, "kit");
    expect_text(hud, "kit ●");
    press(hud, "enter down enter");
    submit(hud, "Odds and ends");
    press(hud, "down enter /");
    submit(hud, "time.now");
    press(hud, "esc esc ctrl+s");
    expect_revision(box, "kit", 1);
    expect_contains(saved(box, "toolbank", "kit"), "Odds and ends");
    expect_contains(saved(box, "toolbank", "kit"), "time.now");
    expect_text(hud, "1 tool");
}

Test(catalogue, renaming_duplicating_and_deleting_are_as_in_the_deck)
{
    AUTO_BOX struct sandbox *box = desk_open();
    AUTO_HUD struct hud *hud = open_tab(box, TOOLBANKS);
    press(hud, "down");
    expect_text(hud, "Toolbanks ▸ clock");
    press(hud, "x");
    choose(hud, "y", "Delete it");
    expect_text(hud, "Not deleted");
    press(hud, "r ctrl+u");
    submit(hud, "watch");
    save_once(hud, box, "watch");
    expect_contains(saved(box, "persona", "ada"), "watch");
    press(hud, "y enter ctrl+s");
    expect_revision(box, "watch-copy", 1);
    press(hud, "x");
    choose(hud, "y", "Delete it");
    expect_rows(box, "SELECT name FROM documents WHERE type = 'toolbank' AND name LIKE 'watch%'",
                "watch");
}

Test(catalogue, nothing_acts_on_a_row_that_the_filter_hides)
{
    AUTO_BOX struct sandbox *box = desk_open();
    desk_import(box, "{type: toolbank, name: net, description: Trawling for cod}");
    AUTO_HUD struct hud *hud = open_tab(box, TOOLBANKS);
    press(hud, "/");
    type(hud, "for cod");
    expect_text(hud, "Toolbanks ▸ net");
    submit(hud, "zz");
    press(hud, "x");
    expect_text(hud, "Nothing matches; Esc");
    press(hud, "esc");
    expect_text(hud, "Toolbanks ▸ net");
}

Test(catalogue, words_choices_and_numbers_are_edited_and_undone)
{
    AUTO_BOX struct sandbox *box = lab_open("model: mock");
    AUTO_HUD struct hud *hud = open_tab(box, PROVIDERS);
    go_to_field(hud, "key_command");
    press(hud, "enter");
    submit(hud, "pass show 'my key");
    expect_text(hud, "a ' is left open");
    submit(hud, "'");
    press(hud, "down backspace down enter");
    submit(hud, "4096");
    press(hud, "down down left down right u");
    save_once(hud, box, "lab");
    AUTO_JSON cJSON *body = json_parse(levi_ok(box, "show", "provider", "lab", "--json"), NULL);
    expect_json(json_get(body, "key_command"), "[\"pass\", \"show\", \"my key\"]");
    expect_json(json_get(body, "context"), "4096");
    expect_same(json_text(body, "tools"), "unsupported");
    cr_assert(!json_get(body, "model") && !json_get(body, "sampling"));
}

Test(catalogue, yaml_shows_its_errors_in_place_and_is_not_lost)
{
    AUTO_BOX struct sandbox *box = lab_open("");
    AUTO_HUD struct hud *hud = open_tab(box, PROVIDERS);
    go_to_field(hud, "models");
    press(hud, "enter");
    submit(hud, "- id: a/b");
    type(hud, "  context: lots");
    expect_text(hud, "✗ models");
    press(hud, "esc");
    choose(hud, "k", "Keep editing");
    press(hud, "ctrl+w");
    type(hud, "[");
    expect_text(hud, "✗ line ");
    press(hud, "backspace 9 esc");
    save_once(hud, box, "lab");
    AUTO_JSON cJSON *body = json_parse(levi_ok(box, "show", "provider", "lab", "--json"), NULL);
    expect_json(json_get(body, "models"), "[{\"id\": \"a/b\", \"context\": 9}]");
}

Test(catalogue, a_key_typed_in_place_of_its_name_stays_out_of_the_draft)
{
    AUTO_BOX struct sandbox *box = lab_open("");
    AUTO_HUD struct hud *hud = open_tab(box, PROVIDERS);
    go_to_field(hud, "key_env");
    press(hud, "enter");
    type(hud, "madeup0123456789madeup0123456789madeup");
    expect_wrapped(hud, "never hold the key itself");
    press(hud, "esc");
    expect_no_text(hud, "madeup");
    expect_no_text(hud, "1 draft");
}

Test(providers_tab, a_draft_is_tested_when_asked_and_an_edit_voids_the_result)
{
    AUTO_BOX struct sandbox *box = desk_open();
    sandbox_no_provider(box);
    AUTO_HUD struct hud *hud = open_tab(box, PROVIDERS);
    expect_text(hud, "No providers yet");
    press(hud, "n");
    submit(hud, "lab");
    go_to_field(hud, "base_url");
    press(hud, "enter ctrl+u");
    submit(hud, mock_url(box->mock));
    expect_text(hud, mock_url(box->mock));
    cr_assert_eq(mock_requests(box->mock, NULL), 0);

    mock_queue(box->mock, (struct mock_reply){503, .body = "{\"error\": {\"message\": \"Busy\"}}"});
    press(hud, "t");
    expect_text(hud, "✗ failed");
    expect_wrapped(hud, "Busy");
    int chat = mock_say_paused(box->mock, "O", "K");
    press(hud, "t");
    mock_chat(box->mock, chat);
    press(hud, "t");
    expect_abandoned(box->mock, chat);
    chat = mock_say(box->mock, "OK");
    press(hud, "t");
    expect_text(hud, "✓ The test call took");
    expect_same(json_text(mock_chat(box->mock, chat)->json, "model"), "mock");
    press(hud, "p");
    submit(hud, "unlisted");
    expect_text(hud, "unlisted · price unknown");
    expect_text(hud, "Untested");
    expect_rows(box, "SELECT count(*) FROM documents WHERE type = 'provider'", "0");
}

Test(providers_tab, an_inert_provider_is_not_contacted_until_it_is_approved)
{
    AUTO_BOX struct sandbox *box = desk_open();
    levi_ok(box, "import", sandbox_write(box, "lab.yaml", lab(box, "")));
    AUTO_HUD struct hud *hud = open_tab(box, PROVIDERS);
    expect_text(hud, "! inert");
    press(hud, "t");
    expect_text(hud, "is not contacted");
    press(hud, "p");
    expect_text(hud, "type any id");
    press(hud, "esc A");
    choose(hud, "y", "Approve");
    expect_text(hud, "Untested");
    cr_assert_eq(mock_requests(box->mock, NULL), 0);
}

Test(providers_tab, the_environments_provider_is_tested_and_copied_but_not_edited)
{
    AUTO_BOX struct sandbox *box = lab_open("key_env: UNSET_KEY");
    AUTO_HUD struct hud *hud = open_tab(box, PROVIDERS);
    expect_text(hud, "! no key");
    press(hud, "down x");
    expect_text(hud, "from the environment");
    expect_text(hud, "not a document");
    mock_say(box->mock, "OK");
    press(hud, "t");
    expect_text(hud, "✓ The test call took");
    press(hud, "y ctrl+u");
    submit(hud, "mine");
    press(hud, "ctrl+s");
    expect_revision(box, "mine", 1);
    expect_contains(saved(box, "provider", "mine"), mock_url(box->mock));
}

Test(providers_tab, the_picker_and_the_form_show_what_was_fetched)
{
    AUTO_BOX struct sandbox *box = lab_open("");
    sandbox_set(box, "LEVI_MODELS_URL", sandbox_format(box, "%s/api.json", mock_origin(box->mock)));
    const char *table = sandbox_format(
        box,
        "{\"lab\": {\"api\": \"%s\", \"models\": {\"mock\": {\"limit\": {\"context\": 200000},"
        " \"cost\": {\"input\": 3, \"output\": 15}}}}}",
        mock_url(box->mock));
    mock_route(box->mock, "/api.json", (struct mock_reply){.body = table});
    AUTO_HUD struct hud *hud = open_tab(box, PROVIDERS);
    expect_text(hud, "models.dev: not fetched");
    press(hud, "R");
    expect_text(hud, "models.dev: fetched");
    press(hud, "p");
    expect_text(hud, "$3 in, $15 out   200k");
    submit(hud, "mock");
    expect_text(hud, "200000 (models.dev)");
    save_once(hud, box, "lab");
    expect_contains(saved(box, "provider", "lab"), "model: mock");
}

Test(catalogue, a_choice_that_is_ruled_out_does_not_bar_the_rest)
{
    AUTO_BOX struct sandbox *box = desk_open();
    desk_import(box, "{type: provider, name: lab, kind: echo}");
    AUTO_HUD struct hud *hud = open_tab(box, PROVIDERS);
    go_to_field(hud, "kind");
    press(hud, "left");
    expect_text(hud, "needs an address");
    save_once(hud, box, "lab");
    expect_contains(saved(box, "provider", "lab"), "kind: openrouter");
}

Test(providers_tab, the_walk_through_adds_a_row)
{
    AUTO_BOX struct sandbox *box = desk_open();
    sandbox_no_provider(box);
    AUTO_HUD struct hud *hud = open_tab(box, PROVIDERS);
    mock_say(box->mock, "OK");
    press(hud, "c");
    submit(hud, "Another server");
    submit(hud, mock_url(box->mock));
    press(hud, "enter");
    submit(hud, "mock");
    expect_text(hud, "Providers ▸ local");
    expect_revision(box, "local", 1);
}
