#include "core/base/json.h"

#include <limits.h>

#include "core/loop/worker.h"
#include "tests/support/dice.h"

static void expect_reprinted(const char *text, const char *wanted)
{
    struct error err = {""};
    AUTO_JSON cJSON *json = json_parse(text, &err);
    cr_assert(json, "%s: %s", text, err.text);
    AUTO_FREE char *printed = json_print(json);
    expect_same(printed, wanted);
}

static void expect_refused(const char *text, const char *reason)
{
    struct error err;
    AUTO_JSON cJSON *json = json_parse(text, &err);
    cr_assert_null(json, "%s was accepted", text);
    expect_contains(err.text, reason);
}

static bool same(const char *a, const char *b)
{
    AUTO_JSON cJSON *x = json_parse(a, NULL);
    AUTO_JSON cJSON *y = json_parse(b, NULL);
    cr_assert(x && y);
    cr_assert_eq(json_equal(x, y), json_equal(y, x), "%s and %s: the order matters", a, b);
    return json_equal(x, y);
}

Test(json, numbers_keep_their_digits)
{
    const char *const texts[] = {
        "9007199254740993",
        "[-9223372036854775808,18446744073709551616,999999999999999]",
        "{\"at\":1767225600000,\"12345678901234567890\":0.1234567890123456789}",
        "[1e400,1E-7,0.7,\"9007199254740993\"]",
    };
    for (size_t i = 0; i < COUNT(texts); i++)
        expect_reprinted(texts[i], texts[i]);
}

Test(json, a_long_number_is_still_a_number)
{
    AUTO_JSON cJSON *json =
        json_parse("{\"id\":1234567890123456,\"far\":-1e400,\"t\":\"1\"}", NULL);

    cr_assert(json_is_number(json_get(json, "id")));
    cr_assert_null(json_text(json, "id"));
    cr_assert_eq(json_long(json, "id", 0), 1234567890123456);
    cr_assert_lt(json_long(json, "far", 0), INT_MIN);
    cr_assert_eq(json_long(json, "t", 7), 7);
}

Test(json, a_nul_does_not_cut_a_string_or_a_key)
{
    const char *text = "{\"k\\u0000ey\":\"a\\u0000b\",\"spelt\":\"\\\\u0000\"}";
    AUTO_JSON cJSON *json = json_parse(text, NULL);

    expect_same(json_text(json, "k" TEXT_NUL "ey"), "a" TEXT_NUL "b");
    expect_same(json_text(json, "spelt"), "\\u0000");
    expect_reprinted(text, text);
    expect_reprinted("\"a" TEXT_NUL "b\"", "\"a\\u0000b\"");
}

Test(json, a_raw_nul_does_not_end_the_input)
{
    AUTO_JSON cJSON *inside = json_parse_bytes("\"a\0b\"", 5, NULL);
    expect_json(inside, "\"a\\u0000b\"");
    cr_assert_null(json_parse_bytes("{}\0junk", 7, NULL));
}

Test(json, broken_unicode_is_replaced_and_the_rest_kept)
{
    expect_reprinted("\"\\ud83d\\ude42\"", "\"🙂\"");
    expect_reprinted("\"<\\ud83d>\"", "\"<\uFFFD>\"");
    expect_reprinted("\"\\ude42\\ud83d\"", "\"\uFFFD\uFFFD\"");
    expect_reprinted("\"\\ud83d\\ud83d\\ude42\"", "\"\uFFFD🙂\"");
    expect_reprinted("\"\3771\"", "\"\uFFFD1\"");
}

Test(json, a_mistake_is_refused_with_its_place)
{
    expect_refused("{} junk", "near `junk`");
    expect_refused("{}{}", "near `{}`");
    expect_refused("[1, nope]", "near `nope]`");
    expect_refused("{12345678901234567890: 1}", "not valid JSON");
    expect_refused("[1 12345678901234567890]", "near `12345678901234567890]`");
    expect_refused("[x, 1e5]", "near `x, 1e5]`");
    expect_refused("{\"a\": [1,", "ends too soon");
    expect_refused("", "ends too soon");
}

Test(json, deep_nesting_is_refused)
{
    AUTO_BUF struct buf text = {0};
    for (int i = 0; i < 200000; i++)
        buf_char(&text, i < 100000 ? '[' : ']');
    expect_refused(text.data, "not valid JSON");
}

Test(json, equality_ignores_only_the_order_of_keys)
{
    cr_assert(same("{\"a\":1,\"b\":[2,3]}", "{\"b\":[2,3],\"a\":1.0}"));
    cr_assert(same("1000", "1e3"));
    cr_assert_not(same("[2,3]", "[3,2]"));
    cr_assert_not(same("{\"a\":1}", "{\"A\":1}"));
    cr_assert_not(same("{\"a\":1}", "{\"a\":1,\"b\":null}"));
    cr_assert_not(same("{\"a\":1,\"a\":1}", "{\"a\":1,\"b\":2}"));
    cr_assert_not(same("9007199254740993", "9007199254740992"));
    cr_assert_not(same("true", "false"));
    cr_assert_not(same("[]", "{}"));
}

Test(json, members_change_in_place)
{
    AUTO_JSON cJSON *json = json_parse("{\"a\":1,\"b\":2,\"c\":3}", NULL);
    json_set_text(json, "a", "one");
    json_set_text(json, "b", NULL);
    json_set_bool(json, "A", true);
    cJSON *list = json_array_at(json, "c");
    json_insert(list, 9, json_string("y"));
    json_insert(list, 0, json_string("w"));
    json_insert(list, 1, json_string("x"));
    json_push(list, json_string("z"));
    json_remove(list, json_find(list, "y"));

    AUTO_FREE char *printed = json_print(json);
    expect_same(printed, "{\"a\":\"one\",\"c\":[\"w\",\"x\",\"z\"],\"A\":true}");
}

Test(json, pretty_printing_indents_by_two)
{
    AUTO_JSON cJSON *json = json_parse("{\"a\":[1,{}],\"b\\n\":[]}", NULL);
    AUTO_FREE char *pretty = json_pretty(json);
    expect_same(pretty, "{\n  \"a\": [\n    1,\n    {}\n  ],\n  \"b\\n\": []\n}");
}

Test(json, any_tree_survives_printing_and_parsing)
{
    for (unsigned seed = 0; seed < 3000; seed++) {
        AUTO_JSON cJSON *tree = dice_json(&(struct dice){seed}, 3);
        AUTO_FREE char *text = seed % 2 ? json_print(tree) : json_pretty(tree);
        AUTO_JSON cJSON *again = json_parse_bytes(text, strlen(text), NULL);
        if (!json_equal(tree, again))
            check_fail("seed %u changed: %s", seed, text);
    }
}

Test(json, damaged_input_gives_a_stable_tree_or_a_readable_error)
{
    for (unsigned seed = 0; seed < 3000; seed++) {
        struct dice dice = {seed};
        AUTO_JSON cJSON *tree = dice_json(&dice, 2);
        AUTO_FREE char *text = json_print(tree);
        size_t length = strlen(text);
        text[dice_roll(&dice, length)] = DICE_PICK(&dice, "\"\\u-.e0,[}\xff\xc0");

        struct error err = {""};
        AUTO_JSON cJSON *read = json_parse_bytes(text, length, &err);
        AUTO_FREE char *said = read ? json_print(read) : xstrdup(err.text);
        AUTO_JSON cJSON *again = json_parse(said, NULL);
        if (!*said || strchr(said, '\xff') || !json_equal(read, again))
            check_fail("seed %u: %s gave %s", seed, text, said);
    }
}

static void parse_another_event(void *unused)
{
    cJSON_Delete(json_parse_event("{\"to\": \"bob\"}", strlen("{\"to\": \"bob\"}")));
}

static void set(void *flag)
{
    *(bool *)flag = true;
}

Test(json, an_event_is_not_overwritten_by_one_that_a_worker_parses)
{
    AUTO_JSON cJSON *event = json_parse_event("{\"to\": \"ada\"}", strlen("{\"to\": \"ada\"}"));
    bool done = false;
    worker_run(parse_another_event, set, &done);
    loop_run(&done);
    expect_same(json_text(event, "to"), "ada");
}
