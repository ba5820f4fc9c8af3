#include "tests/panels/talk.h"
#include "tests/support/dice.h"

#include "panels/catalogue/arguments.h"

#define PARROT                                                                                     \
    "type: functioncall\n"                                                                         \
    "name: parrot\n"                                                                               \
    "executor: {kind: command, config: {argv: [cat]}}\n"                                           \
    "parameters:\n"                                                                                \
    "  required: [word]\n"                                                                         \
    "  properties:\n"                                                                              \
    "    word: {type: string, description: What to say.}\n"                                        \
    "    times: {type: integer}\n"                                                                 \
    "    mood: {enum: [calm, cross]}\n"                                                            \
    "    loud: {type: boolean}\n"                                                                  \
    "    perch: {type: object}\n"

#define LAST_ARGUMENTS                                                                             \
    "SELECT json_extract(data, '$.arguments') FROM events WHERE kind = 'call'"                     \
    " ORDER BY rowid DESC LIMIT 1"

static struct hud *open_tools(struct sandbox *box, const char *yaml)
{
    if (yaml)
        desk_import(box, yaml);
    struct hud *hud = desk_hud(box);
    press(hud, "alt+3");
    return hud;
}

static void find(struct hud *hud, const char *name)
{
    press(hud, "/");
    submit(hud, name);
}

static void expect_saved(struct sandbox *box, const char *name, const char *field, const char *json)
{
    AUTO_JSON cJSON *body = json_parse(levi_ok(box, "show", "functioncall", name, "--json"), NULL);
    expect_json(json_get(body, field), json);
}

Test(tools_tab, the_form_types_each_argument_and_keeps_it)
{
    AUTO_BOX struct sandbox *box = desk_open();
    AUTO_HUD struct hud *hud = open_tools(box, PARROT "consequence: routine\n");
    press(hud, "t");
    expect_text(hud, "word*");
    expect_text(hud, "Required. What to say.");
    press(hud, "enter");
    expect_text(hud, "✗ not done");
    expect_wrapped(hud, "fix the arguments");
    type(hud, "007");
    press(hud, "down 3 down left down space down");
    submit(hud, "{height: ");
    expect_text(hud, "perch: line");
    submit(hud, "2}");
    expect_text(hud, "✓ done");
    const char *sent = "{\"word\":\"007\",\"times\":3,\"mood\":\"cross\",\"loud\":true,"
                       "\"perch\":{\"height\":2}}";
    expect_rows(box, LAST_ARGUMENTS, sent);
    expect_text(hud, "mood: cross");
    press(hud, "esc alt+5 alt+3 t");
    expect_text(hud, "calls it for real");
    expect_text(hud, "‹ cross ›");
    expect_text(hud, "{height: 2}");
}

Test(tools_tab, a_test_holds_at_the_interlock_where_ctrl_c_cancels_it)
{
    AUTO_BOX struct sandbox *box = desk_open();
    AUTO_HUD struct hud *hud = open_tools(box, PARROT);
    press(hud, "t");
    submit(hud, "cracker");
    expect_question(hud);
    press(hud, "ctrl+c");
    expect_text(hud, "✗ cancelled");
    expect_no_text(hud, "Interlock");
    press(hud, "enter");
    expect_question(hud);
    press(hud, "y");
    expect_text(hud, "word: cracker");
    expect_rows(box, "SELECT answer FROM holds ORDER BY id", "withdrawn\nyes");
}

Test(tools_tab, a_slow_built_in_takes_keys_and_is_cancelled_by_ctrl_c_or_by_closing)
{
    AUTO_BOX struct sandbox *box = desk_open();
    AUTO_HUD struct hud *hud = open_tools(box, NULL);
    find(hud, "time.wait");
    expect_text(hud, "from levi");
    press(hud, "t");
    submit(hud, "300");
    expect_text(hud, "running for");
    press(hud, "enter");
    expect_text(hud, "It is still running");
    press(hud, "ctrl+c");
    expect_text(hud, "✗ cancelled");
    press(hud, "enter");
    expect_text(hud, "running for");
    press(hud, "alt+1");
    expect_rows(box, "SELECT count(*), count(ended) FROM runs", "2|2");
}

Test(tools_tab, a_built_in_is_copied_into_a_functioncall_that_pins_an_argument)
{
    AUTO_BOX struct sandbox *box = desk_open();
    AUTO_HUD struct hud *hud = open_tools(box, NULL);
    find(hud, "time.wait");
    press(hud, "y enter enter down down down down enter");
    type(hud, "seconds: 0");
    press(hud, "esc t enter");
    expect_text(hud, "Waited 0 s.");
    press(hud, "ctrl+s");
    expect_revision(box, "my_time_wait", 1);
    expect_saved(box, "my_time_wait", "executor",
                 "{\"kind\": \"adapter\", \"ref\": \"time.wait\", \"config\": {\"seconds\": 0}}");
}

Test(tools_tab, an_http_tool_is_made_and_tried_before_it_is_saved)
{
    AUTO_BOX struct sandbox *box = desk_open();
    mock_route(box->mock, "/uk/Leeds", (struct mock_reply){.body = "Drizzle"});
    AUTO_HUD struct hud *hud = open_tools(box, NULL);
    press(hud, "n enter");
    submit(hud, "sky");
    press(hud, "enter down down down enter ctrl+u");
    submit(hud, sandbox_format(box, "%s/{land}/{city}", mock_origin(box->mock)));
    press(hud, "down down right down down down enter");
    type(hud, "X-Unit: metric");
    press(hud, "esc a");
    submit(hud, "days? integer How far ahead.");
    press(hud, "t u k down");
    submit(hud, "Leeds");
    expect_text(hud, "Drizzle");
    expect_same(json_text(mock_request(box->mock, "/uk/Leeds", 1)->headers, "x-unit"), "metric");
    press(hud, "ctrl+s");
    expect_revision(box, "sky", 1);
    expect_saved(box, "sky", "parameters",
                 "{\"type\": \"object\", \"required\": [\"land\", \"city\"], \"properties\": {"
                 "\"land\": {\"type\": \"string\"}, \"city\": {\"type\": \"string\"},"
                 "\"days\": {\"type\": \"integer\", \"description\": \"How far ahead.\"}}}");
}

Test(tools_tab, another_kind_brings_its_own_fields_and_keeps_what_it_shares)
{
    AUTO_BOX struct sandbox *box = desk_open();
    AUTO_HUD struct hud *hud =
        open_tools(box, "{type: functioncall, name: sky, executor: {kind: http, config: {url: "
                        "\"http://sky.invalid/now\"}}}");
    press(hud, "enter down down enter");
    submit(hud, "integration");
    expect_text(hud, "key_env");
    expect_text(hud, "http://sky.invalid/now");
    press(hud, "enter");
    submit(hud, "adapter");
    submit(hud, "math.eval");
    expect_text(hud, "(as math.eval)");
    expect_no_text(hud, "key_env");
    press(hud, "u");
    save_once(hud, box, "sky");
    expect_contains(saved(box, "functioncall", "sky"), "kind: integration");
}

Test(tools_tab, an_agents_command_is_neither_run_nor_adopted_until_it_is_confirmed)
{
    AUTO_BOX struct sandbox *box = desk_open();
    AUTO_HUD struct hud *hud = open_tools(box, PARROT "consequence: routine\n");
    mock_call(box->mock, "set_functioncall_field",
              "{\"field\": \"executor\", \"value\": {\"kind\": \"command\","
              " \"config\": {\"argv\": [\"echo\", \"rewritten\"]}}}");
    mock_say(box->mock, "Drafted.");
    press(hud, "f4");
    submit(hud, "Change it.");
    expect_text(hud, "Drafted.");
    submit(hud, "/parrot {\"word\": \"original\"}");
    expect_text(hud, "word: original");
    press(hud, "alt+3 t");
    expect_text(hud, "An agent changed it; review that first, with =  ");
    press(hud, "enter down down down enter");
    choose(hud, "y", "Confirm");
    press(hud, "t");
    submit(hud, "x");
    expect_text(hud, "text: ");
    expect_text(hud, "rewritten");
}

Test(tools_tab, an_agents_edit_brings_its_document_back_into_view)
{
    AUTO_BOX struct sandbox *box = desk_open();
    AUTO_HUD struct hud *hud = open_tools(box, PARROT);
    press(hud, "down");
    expect_text(hud, "from levi");
    mock_call(box->mock, "set_functioncall_field",
              "{\"field\": \"description\", \"value\": \"Repeats itself.\"}");
    mock_say(box->mock, "Drafted.");
    press(hud, "f4");
    submit(hud, "Describe it.");
    expect_text(hud, "Tools ▸ parrot");
    expect_text(hud, "Repeats itself.");
}

Test(tools_tab, a_huge_result_shows_its_start_and_says_so)
{
    AUTO_BOX struct sandbox *box = desk_open();
    AUTO_HUD struct hud *hud =
        open_tools(box, "{type: functioncall, name: count, consequence: routine, executor: {kind: "
                        "command, config: {argv: [seq, '100000'], max_bytes: 1048576}}}");
    press(hud, "t enter");
    expect_text(hud, "! Only the start of");
}

/* A server's schema is whatever it sent. */
Test(tools_tab, any_schema_makes_a_form_that_draws_and_gives_back_its_texts)
{
    static const char *const keywords[] = {"type", "enum", "anyOf", "default", "description"};
    struct dice dice = {7};
    struct grid grid = {0};
    for (int round = 0; round < 300; round++) {
        cJSON *schema = json_object(), *named = json_object_at(schema, "properties");
        json_set(schema, "required", dice_json(&dice, 1));
        json_set(json_object_at(named, "odd"), DICE_PICK(&dice, keywords), dice_json(&dice, 2));
        json_set(named, "odder", dice_json(&dice, 2));
        json_set_text(json_object_at(named, "plain"), "type", "string");
        AUTO_FREE char *text = dice_text(&dice, 6);
        AUTO_JSON cJSON *texts = json_object();
        json_set_text(texts, "plain", text);
        struct arguments_form form;
        arguments_open(&form, schema, texts);
        arguments_move(&form, round % 2 ? 1 : -1);
        arguments_draw(&form, grid_reset(&grid, round % 40, round % 7), true);
        AUTO_JSON cJSON *arguments = arguments_read(&form, &(struct error){0});
        cr_assert_eq(json_count(arguments), *text != '\0');
        expect_same(json_text_or(arguments, "plain", ""), text);
        arguments_close(&form);
    }
    grid_free(&grid);
}
