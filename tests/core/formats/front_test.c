#include "core/formats/foreign/front.h"

#include "tests/support/dice.h"

static void expect_front(const char *text, const char *keys, const char *body)
{
    AUTO_FRONT struct front front = front_read(text);
    expect_json(front.keys, keys);
    expect_same(front.body, body);
}

Test(front, values_that_are_not_yaml_are_their_text)
{
    expect_front("---\nname: a\ndescription: Use when: it breaks\ntools: [Read, Grep]\n---\n\nBody",
                 "{\"name\":\"a\",\"description\":\"Use when: it breaks\","
                 "\"tools\":[\"Read\",\"Grep\"]}",
                 "Body");
    expect_front("---\nglobs: **/*.c\nmax: 3\n---\n", "{\"globs\":\"**/*.c\",\"max\":\"3\"}", "");
    expect_front("---\na: \"He said \"no\" twice\"\n---\n", "{\"a\":\"He said \\\"no\\\" twice\"}",
                 "");
    expect_front("---\na: One: two\n  and three\n---\n", "{\"a\":\"One: two\\n  and three\"}", "");
}

Test(front, yaml_does_not_get_to_drop_words)
{
    expect_front("---\na: Fixes bug #12 today\nb: {{name}}\nc: x # why\n---\n",
                 "{\"a\":\"Fixes bug #12 today\",\"b\":\"{{name}}\",\"c\":\"x\"}", "");
    expect_front("---\nuser: one\nuser: two\n---\n", "{\"user\":\"one\\ntwo\"}", "");
}

Test(front, a_descriptions_examples_stay_in_it)
{
    expect_front("---\na: Use it. <example>\nuser: Hi\n</example><example>\nuser: "
                 "Ho\n</example>\nb: c\n---\n",
                 "{\"a\":\"Use it. <example>\\nuser: Hi\\n</example><example>\\nuser: "
                 "Ho\\n</example>\",\"b\":\"c\"}",
                 "");
    expect_front("---\na: x: <example>\ntools: Read\n---\n</example>",
                 "{\"a\":\"x: <example>\",\"tools\":\"Read\"}", "</example>");
}

Test(front, a_list_may_be_indented_with_tabs)
{
    expect_front("---\ntools:\n\t- Read\n\t- Grep\n---\n", "{\"tools\":[\"Read\",\"Grep\"]}", "");
}

Test(front, rules_in_the_text_are_not_fences)
{
    expect_front("---\na: b\n--- \nOne\n---\nTwo\n", "{\"a\":\"b\"}", "One\n---\nTwo\n");
    static const char *const bodies[] = {"---\nJust prose.\n---\nMore", "---\n# Title\n---\nMore",
                                         "---\na: never closed\n", "Text\n---\na: b\n---\n", ""};
    for (size_t i = 0; i < COUNT(bodies); i++)
        expect_front(bodies[i], "{}", bodies[i]);
    expect_front("\n---\n---\nBody", "{}", "Body");
}

Test(front, a_list_may_be_written_in_any_usual_way)
{
    static const char *const ways[] = {"Read, Bash(git add, git log)",
                                       "Read Bash(git add, git log)",
                                       "['Read', \"Bash(git add, git log)\",]"};
    for (size_t i = 0; i < COUNT(ways); i++) {
        AUTO_JSON cJSON *text = json_string(ways[i]);
        AUTO_JSON cJSON *list = front_list(text);
        expect_json(list, "[\"Read\",\"Bash(git add, git log)\"]");
    }
}

Test(front, what_is_written_reads_back)
{
    for (uint64_t seed = 1; seed <= 500; seed++) {
        struct dice dice = {seed};
        AUTO_JSON cJSON *keys = json_object();
        AUTO_FREE char *value = dice_text(&dice, 8);
        AUTO_FREE char *words = dice_text(&dice, 8);
        AUTO_FREE char *body = xformat("%s%s\n", seed % 3 ? "x" : "---\na: b\n---\n", words);
        if (seed % 5)
            json_set(keys, "description", json_string(value));
        AUTO_BUF struct buf text = {0};
        front_write(&text, keys, body);
        AUTO_FRONT struct front front = front_read(text.data);
        cr_assert(json_equal(front.keys, keys) && text_same(front.body, body), "%s", text.data);
    }
}
