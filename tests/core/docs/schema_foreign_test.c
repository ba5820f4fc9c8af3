#include "core/docs/schema.h"
#include "tests/support/dice.h"
#include "tests/support/quotes.h"

/* JSON with ' for ". */
static cJSON *parsed(const char *text)
{
    AUTO_FREE char *copy = quotes_doubled(text);
    cJSON *json = json_parse(copy, NULL);
    cr_assert(json, "%s", copy);
    return json;
}

Test(schema_foreign, each_keyword_takes_one_value_and_says_why_not_another)
{
    static const char *const cases[][4] = {
        {"{'anyOf':[{'type':'null'},{'minimum':2}]}", "2", "1", "null, not 1; or must be at least"},
        {"{'oneOf':[{'minimum':1},{'minimum':2}]}", "1", "2", "one choice of oneOf, not 2"},
        {"{'allOf':[true,{'enum':[1,2]}]}", "1", "3", "one of 1, 2, not 3"},
        {"{'not':{'const':1}}", "2", "1", "rules out"},
        {"{'if':{'minimum':5},'then':{'const':7},'else':false}", "7", "1", "not allowed"},
        {"{'pattern':'^a+$'}", "'aa'", "'ab'", "must match ^a+$"},
        {"{'exclusiveMinimum':1}", "'text'", "1", "more than 1"},
        {"{'exclusiveMaximum':1}", "0.5", "1", "less than 1"},
        {"{'multipleOf':0.01}", "19.99", "19.995", "multiple of 0.01"},
        {"{'prefixItems':[{'const':1}],'items':false}", "[1]", "[1,1]", "[1]: is not allowed"},
        {"{'contains':{'const':1}}", "[0,1]", "[0]", "no item"},
        {"{'minProperties':1}", "{'a':1}", "{}", "at least 1 key,"},
        {"{'maxProperties':0}", "{}", "{'a':1}", "at most 0 keys"},
        {"{'propertyNames':{'maxLength':1}}", "{'a':1}", "{'ab':1}", "key \"ab\""},
        {"{'uniqueItems':true}", "[{'a':1},{'a':2}]", "[{'a':1,'b':2},{'b':2,'a':1}]", "twice"},
        {"{'$defs':{'a/b':{'type':'array','items':{'$ref':'#'}}},'$ref':'#/$defs/a~1b'}", "[[]]",
         "[[1]]", "[0][0]: must be a list"},
        {"{'pattern':'^\\\\d\\\\u0041$'}", "'1A'", "'1A\\n'", "must match"},
        {"{'minimum':1,'exclusiveMinimum':true}", "2", "1", "more than 1"},
        {"{'type':'string','nullable':true}", "null", "1", "must be text"},
        {"{'items':[{'const':1}],'additionalItems':false}", "[1]", "[1,1]", "[1]: is not allowed"},
        {"{'contains':{'const':1},'maxContains':1}", "[1,2]", "[1,1]", "at most 1 of the items"},
        {"{'patternProperties':{'^x':{'const':1}},'additionalProperties':false}", "{'xa':1}",
         "{'a':1}", "unknown key \"a\""},
        {"{'dependentRequired':{'a':['b']}}", "{'b':1}", "{'a':1}", "\"a\" needs it"},
        {"{'dependencies':{'a':{'required':['b']}}}", "{}", "{'a':1}", "\"b\" is missing"},
        {"{'allOf':[{'properties':{'a':true}}],'unevaluatedProperties':false}", "{'a':1}",
         "{'a':1,'b':1}", "b: is not allowed"},
        {"{'items':{'$id':'T0','type':'array','items':{'$ref':'T0'}}}", "[[[]]]", "[[1]]",
         "[0][0]: must be a list"},
        {"{'$id':'https://a.test/b/c','$ref':'../d#e','$defs':{'f':{'$id':'/d','not':{"
         "'$anchor':'e','const':1}}}}",
         "1", "2", "must be 1"},
        {"{'$ref':'#/components/a','components':{'a':{'const':1}}}", "1", "2", "must be 1"},
        {"{'$schema':'a','format':'id','x-any':1,'maxLength':3}", "'a/b'", "'abcd'", "at most 3"},
        {"{'anyOf':[{'type':'null'}],'vendor':1,'$ref':'https://a.test/'}", "null", "1", "null"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        AUTO_JSON cJSON *schema = parsed(cases[i][0]);
        AUTO_JSON cJSON *good = parsed(cases[i][1]);
        AUTO_JSON cJSON *bad = parsed(cases[i][2]);
        struct error err = {""};
        cr_assert(schema_check(schema, good, "", NULL, &err), "%s: %s", cases[i][0], err.text);
        cr_assert_not(schema_check(schema, bad, "", NULL, &err), "%s", cases[i][0]);
        expect_contains(err.text, cases[i][3]);
    }
}

Test(schema_foreign, what_would_go_unchecked_is_refused)
{
    static const char *const cases[][2] = {
        {"{'anyOf':[{'maxItem':1}]}", "anyOf: \"maxItem\" would not be checked"},
        {"{'$dynamicRef':'#a'}", "\"$dynamicRef\" would not be checked"},
        {"{'patternProperties':{'(':{}}}", "not a valid pattern"},
        {"{'properties':{'a':{'type':'str'}}}", "properties: a: type: must be object"},
        {"{'items':[1]}", "items: a schema must be a mapping"},
        {"{'exclusiveMinimum':'1'}", "must be a number"},
        {"{'required':'a'}", "list of names"},
        {"{'multipleOf':0}", "above 0"},
        {"{'pattern':'('}", "not a valid pattern"},
        {"{'$ref':'other.json'}", "inside this one"},
        {"{'$ref':'#/default','default':{'format':'email'}}", "inside this one"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        AUTO_JSON cJSON *schema = parsed(cases[i][0]);
        struct error err;
        cr_assert_not(schema_is_checkable(schema, &err), "%s", cases[i][0]);
        expect_contains(err.text, cases[i][1]);
    }
}

Test(schema_foreign, endless_work_is_never_a_pass)
{
    static const char *const cases[][2] = {
        {"{'not':{'$ref':'#'}}", "1"},
        {"{'anyOf':[{'$ref':'#'},{'$ref':'#'},true]}", "1"},
        {"{'allOf':[{'items':{'$ref':'#'}},{'items':{'$ref':'#'}},{'items':{'$ref':'#'}}]}",
         "[[[[[[[[[[[[[[[[[[[[1]]]]]]]]]]]]]]]]]]]]"},
        {"{'not':{'pattern':'^(a+)+$'}}", "'aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaab'"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        AUTO_JSON cJSON *schema = parsed(cases[i][0]);
        AUTO_JSON cJSON *value = parsed(cases[i][1]);
        struct error err;
        cr_assert_not(schema_check(schema, value, "", NULL, &err), "%s", cases[i][0]);
        expect_contains(err.text, "gave up");
    }
}

Test(schema_foreign, a_schema_that_is_only_partly_understood_refuses_no_good_value)
{
    static const char *const schemas[] = {
        "{'oneOf':[{'$ref':'https://a.test/a'},{'$ref':'https://a.test/b'}]}",
        "{'not':{'$dynamicRef':'#a'}}",
        "{'not':{'not':{'not':{'type':'str'}}}}",
        "{'if':{'$ref':'#/nowhere'},'then':false}",
        "{'$ref':'other.json','unevaluatedProperties':false}",
        "{'patternProperties':{'(':true},'additionalProperties':false}",
        "{'type':'any','enum':'a','required':true,'properties':[1],'anyOf':{}}",
    };
    AUTO_JSON cJSON *value = parsed("{'a':1}");
    for (size_t i = 0; i < COUNT(schemas); i++) {
        AUTO_JSON cJSON *schema = parsed(schemas[i]);
        struct error err = {""};
        cr_assert(schema_check(schema, value, "", NULL, &err), "%s: %s", schemas[i], err.text);
        cr_assert_not(schema_is_checkable(schema, NULL), "%s", schemas[i]);
    }
}

/* Each position in the text stays under PCRE2's own limit. */
Test(schema_foreign, a_pattern_is_bounded_over_the_whole_text)
{
    AUTO_JSON cJSON *schema = parsed("{'pattern':'(a|a){1,15}[bc]'}");
    AUTO_BUF struct buf text = {0};
    while (text.length < 1 << 20)
        buf_put(&text, "aaaaaaaa");
    AUTO_JSON cJSON *value = json_string(text.data);
    struct error err;
    cr_assert_not(schema_check(schema, value, "", NULL, &err));
    expect_contains(err.text, "gave up");
}

static cJSON *any_schema(struct dice *dice, int depth)
{
    static const char *const names[] = {
        "type",
        "enum",
        "const",
        "properties",
        "required",
        "additionalProperties",
        "items",
        "prefixItems",
        "contains",
        "anyOf",
        "oneOf",
        "allOf",
        "not",
        "if",
        "then",
        "$ref",
        "$id",
        "$defs",
        "pattern",
        "patternProperties",
        "dependencies",
        "propertyNames",
        "uniqueItems",
        "unevaluatedItems",
        "unevaluatedProperties",
        "multipleOf",
        "minimum",
        "x-key",
    };
    if (!depth || !dice_roll(dice, 4))
        return dice_roll(dice, 2) ? dice_json(dice, 1) : cJSON_CreateBool((int)dice_roll(dice, 2));
    bool list = !dice_roll(dice, 4);
    cJSON *schema = list ? json_array() : json_object();
    for (size_t left = dice_roll(dice, 4); left--;)
        if (list)
            json_push(schema, any_schema(dice, depth - 1));
        else
            json_set(schema, DICE_PICK(dice, names), any_schema(dice, depth - 1));
    return schema;
}

Test(schema_foreign, what_any_schema_refuses_its_negation_takes)
{
    struct dice dice = {7};
    for (int round = 0; round < 5000; round++) {
        AUTO_JSON cJSON *negation = json_object();
        const cJSON *schema = json_set(negation, "not", any_schema(&dice, 4));
        AUTO_JSON cJSON *value = dice_json(&dice, 2);
        AUTO_FREE char *shown = json_print(schema);
        struct error err = {""};
        bool fits = schema_check(schema, value, "", NULL, &err);
        cr_assert(fits || *err.text, "%s", shown);
        if (!strstr(shown, "$ref") && (!fits || schema_is_checkable(schema, NULL)))
            cr_assert_neq(schema_check(negation, value, "", NULL, NULL), fits, "%s", shown);
    }
}
