#include "core/formats/yaml.h"

#include "tests/support/dice.h"

static cJSON *read_all(const char *text)
{
    struct error err;
    cJSON *documents = yaml_read(text, strlen(text), &err);
    if (!documents)
        check_fail("%s in\n%s", err.text, text);
    return documents;
}

/* `schema` is JSON text, or NULL. */
static void expect_read(const char *text, const char *schema, const char *wanted)
{
    AUTO_JSON cJSON *documents = read_all(text);
    AUTO_JSON cJSON *parsed = schema ? json_parse(schema, NULL) : NULL;
    cr_assert(json_count(documents) == 1 && (parsed || !schema));
    yaml_type(json_first(documents), parsed);
    expect_json(json_first(documents), wanted);
}

static void expect_refused(const char *text, const char *line, const char *reason)
{
    struct error err;
    AUTO_JSON cJSON *documents = yaml_read(text, strlen(text), &err);
    cr_assert_null(documents, "accepted: %s", text);
    expect_contains(err.text, reason);
    cr_assert(text_starts(err.text, line), "expected line %s but got %s", line, err.text);
}

static void expect_written(const char *json, const char *wanted)
{
    AUTO_JSON cJSON *tree = json_parse(json, NULL);
    AUTO_BUF struct buf text = {0};
    yaml_write(&text, tree);
    expect_same(text.data, wanted);
}

static char *nested(int depth)
{
    struct buf text = {0};
    for (int i = 0; i < 2 * depth; i++)
        buf_char(&text, i < depth ? '[' : ']');
    return buf_take(&text);
}

Test(yaml, empty_documents_are_left_out)
{
    AUTO_JSON cJSON *two = read_all("---\n# nothing\n---\na: x\n---\n---\nb: y\n...\n");
    AUTO_JSON cJSON *none = read_all("");
    expect_json(two, "[{\"a\":\"x\"},{\"b\":\"y\"}]");
    expect_json(none, "[]");
}

Test(yaml, a_member_has_the_line_of_its_key_even_once_typed)
{
    AUTO_JSON cJSON *documents = read_all("a: 1\n---\n\nlist:\n  - x\n  - 2\ntext:\n  later\n");
    yaml_type(documents, NULL);
    const cJSON *list = json_get(json_first(documents)->next, "list");

    cr_assert_eq(yaml_line(list), 4);
    cr_assert_eq(yaml_line(list->child->next), 6);
    cr_assert_eq(yaml_line(list->next), 7);
}

Test(yaml, aliases_are_refused)
{
    expect_refused("a: &x [1]\nb: *x\n", "2: ", "aliases are not read");
    expect_refused("&a [*a]", "1: ", "aliases are not read");
    expect_refused("a: &x k\n*x : v\n", "2: ", "aliases are not read");
}

Test(yaml, nesting_stops_at_the_limit)
{
    AUTO_FREE char *deepest = nested(YAML_DEPTH);
    AUTO_FREE char *deeper = nested(YAML_DEPTH + 1);
    AUTO_FREE char *absurd = nested(200000);
    expect_read(deepest, NULL, deepest);
    expect_refused(deeper, "1: ", "limit of 64");
    expect_refused(absurd, "1: ", "limit of 64");
}

Test(yaml, a_duplicate_key_is_named_with_both_lines)
{
    expect_refused("a: 1\nb: 2\n\"a\": 3\n", "3: ", "duplicate key \"a\" (first on line 1)");
    expect_refused("x:\n  - k: 1\n    k:\n      deep\n", "3: ", "\"k\" (first on line 2)");
    expect_refused("name: a\nname: b\n", "2: ", "put --- between two documents");
    expect_read("a: {k: 1}\nA: {k: 2}\n", NULL, "{\"a\":{\"k\":1},\"A\":{\"k\":2}}");
}

Test(yaml, common_slips_say_what_would_be_right)
{
    expect_refused("a: 1\nprompt: Note: be brief\n", "2: ", "quote text that contains \": \"");
    expect_refused("when: */5 * * * *\n", "1: ", "quote text that starts with *");
    expect_refused("a: 1\nb: {{ x }}\n", "2: ", "quote a value that starts with {{");
    expect_refused("a:\n\tb: 1\n", "2: ", "indent with spaces");
    expect_refused("a: 1\nb: \"open\n\nc: 2\n", "2: ", "not valid YAML");
    expect_refused("path: \"C:\\my\"\n", "1: ", "single quotes");
    expect_refused("a: 1\nb: caf\xe9 x\n", "2: ", "save the file as UTF-8");
    expect_refused("a: 1\nb: \033[1m\n", "2: ", "has a control character; remove it");
}

Test(yaml, the_schema_decides_what_a_scalar_is)
{
    expect_read("[no, 1.10, 010, true, '~', ~]", "{\"items\":{\"type\":\"string\"}}",
                "[\"no\",\"1.10\",\"010\",\"true\",\"~\",null]");
    expect_read("[yes, Off, 'true', maybe]", "{\"items\":{\"type\":\"boolean\"}}",
                "[true,false,true,\"maybe\"]");
    expect_read("[.5, -.5, +2, 3., '4', 1e3, 1.2.3, +-1]", "{\"items\":{\"type\":\"number\"}}",
                "[0.5,-0.5,2,3,4,1e3,\"1.2.3\",\"+-1\"]");
    expect_read("{a: {b: 1}, c: 1}",
                "{\"properties\":{\"a\":{\"properties\":{\"b\":{\"type\":\"string\"}}}}}",
                "{\"a\":{\"b\":\"1\"},\"c\":1}");
}

Test(yaml, without_a_schema_only_plain_scalars_are_typed)
{
    expect_read("[no, true, 'true', null, 7, \"7\", !!str 7, 2024-01-02, 9007199254740993]", NULL,
                "[\"no\",true,\"true\",null,7,\"7\",\"7\",\"2024-01-02\",9007199254740993]");
}

Test(yaml, a_file_from_windows_reads_the_same)
{
    expect_read("\xef\xbb\xbftype: x\r\nprompt: |\r\n  one\r\n  two\r\n", NULL,
                "{\"type\":\"x\",\"prompt\":\"one\\ntwo\\n\"}");
    expect_read("\xef\xbb\xbf---\r\ntype: x\r\n", NULL, "{\"type\":\"x\"}");
    expect_refused("\xef\xbb\xbfk: 1\r\n\r\nk: 2\r\n", "3: ", "first on line 1");
}

Test(yaml, an_escaped_nul_does_not_cut_text)
{
    expect_read("\"k\\0\": \"x\\0y\"", NULL, "{\"k\\u0000\":\"x\\u0000y\"}");
}

Test(yaml, documents_are_written_as_people_write_them)
{
    expect_written("{\"name\":\"café\",\"prompt\":\"One.\\nTwo.\\n\",\"maps\":[\"a\",\"b\"],"
                   "\"rules\":[{\"text\":\"Be brief.\"}],\"model\":\"1.10\",\"top_p\":0.9}",
                   "name: café\nprompt: |\n  One.\n  Two.\nmaps: [a, b]\n"
                   "rules:\n  - text: Be brief.\nmodel: \"1.10\"\ntop_p: 0.9\n");
}

Test(yaml, any_tree_survives_writing_and_reading)
{
    for (unsigned seed = 0; seed < 5000; seed++) {
        struct dice dice = {seed};
        AUTO_JSON cJSON *trees = json_array();
        AUTO_BUF struct buf text = {0};
        for (int i = 0; i < 2; i++) {
            buf_put(&text, i ? "---\n" : "");
            yaml_write(&text, json_push(trees, dice_json(&dice, 3)));
        }
        AUTO_JSON cJSON *again = read_all(text.data);
        yaml_type(again, NULL);
        if (!json_equal(trees, again))
            check_fail("seed %u: %s\nbecame %s\n%s", seed, json_print(trees), json_print(again),
                       text.data);
    }
}

Test(yaml, json_may_spell_a_character_as_two_surrogates)
{
    expect_read("\xef\xbb\xbf{\r\n\t\"a\": \"\\ud83d\\uDD27 \\\\ud83d \\ud83d\"\r\n}", NULL,
                "{\"a\":\"🔧 \\\\ud83d " TEXT_UNKNOWN "\"}");
    expect_read("a: '\\ud83d\\udd27'", NULL, "{\"a\":\"\\\\ud83d\\\\udd27\"}");
    expect_refused("\na: \"\\ud83d\\udd27\"", "2: ", "\\U0001F527");
}

Test(yaml, json_may_have_tabs_around_it)
{
    expect_read("\t{\n\t\"a\": \"b\"\n\t}\t\n\t\n", NULL, "{\"a\":\"b\"}");
    expect_refused("\ta: b", "1: ", "indent with spaces");
}

Test(yaml, what_is_nearly_json_is_spelt_as_json)
{
    expect_read("# mine\n{\"a\": \"\\ud83d\\udd27 \xc2\x85 b\", \"n\": NaN,}", NULL,
                "{\"a\":\"🔧 \xc2\x85 b\",\"n\":\"NaN\"}");
    expect_refused("{\n\"a\": \"\\ud83d\\udd27\",\n\"b\": \"x\" \"c\": 1}", "3: ", "expected ','");
    expect_read("{a: say \"\\ud83d\"}", NULL, "{\"a\":\"say \\\"\\\\ud83d\\\"\"}");
    expect_read("{\"a\": '\"\\ud83d\"'}", NULL, "{\"a\":\"\\\"\\\\ud83d\\\"\"}");
    expect_read("\"a\": |-\n  \"\\ud83d\"", NULL, "{\"a\":\"\\\"\\\\ud83d\\\"\"}");
}

Test(yaml, any_json_reads_as_json)
{
    for (unsigned seed = 0; seed < 5000; seed++) {
        struct dice dice = {seed};
        AUTO_JSON cJSON *trees = json_array();
        AUTO_BUF struct buf text = {0};
        for (int i = 0; i < 2; i++) {
            AUTO_FREE char *json = json_print(json_push(trees, dice_json(&dice, 3)));
            buf_format(&text, "%s%s\n", i ? "---\n" : "", json);
        }
        AUTO_JSON cJSON *again = read_all(text.data);
        yaml_type(again, NULL);
        if (!json_equal(trees, again))
            check_fail("seed %u: %s\nbecame %s", seed, text.data, json_print(again));
    }
}

Test(yaml, any_text_gives_trees_or_an_error_with_a_line)
{
    for (unsigned seed = 0; seed < 5000; seed++) {
        AUTO_FREE char *text = dice_text(&(struct dice){seed}, 10);
        struct error err = {""};
        AUTO_JSON cJSON *documents = yaml_read(text, strlen(text), &err);
        if (!documents && strtol(err.text, NULL, 10) < 1)
            check_fail("seed %u: \"%s\" has no line", seed, err.text);
    }
}

Test(yaml, a_carried_comment_brings_no_value_with_it)
{
    AUTO_BUF struct buf old = {0};
    AUTO_BUF struct buf text = {0};
    buf_put(&old, "type: map # One\xe2\x80\xa8name: old\n");
    buf_put(&text, "type: map\nname: new\n");
    yaml_carry_comments(&text, &old);
    cr_assert_str_eq(text.data, "type: map  # One\nname: new\n");
}
