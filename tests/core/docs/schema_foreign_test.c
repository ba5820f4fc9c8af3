#include "core/docs/schema.h"
#include "tests/support/check.h"

/* JSON with ' for ". */
static cJSON *parsed(const char *text)
{
    AUTO_FREE char *copy = xstrdup(text);
    for (char *c = copy; (c = strchr(c, '\''));)
        *c = '"';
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
        {"{'anyOf':[{'format':'email'}]}", "anyOf: \"format\" would not be checked"},
        {"{'properties':{'a':{'type':'str'}}}", "properties: a: type: must be object"},
        {"{'items':[{}]}", "items: a schema must be a mapping"},
        {"{'exclusiveMinimum':true}", "must be a number"},
        {"{'required':'a'}", "list of names"},
        {"{'multipleOf':0}", "above 0"},
        {"{'pattern':'('}", "not a valid pattern"},
        {"{'$ref':'other.json'}", "inside this one"},
        {"{'$ref':'#/default','default':{'format':'email'}}", "inside this one"},
        {"{'not':{'$id':'a'}}", "\"$id\" would not be checked"},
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
    AUTO_JSON cJSON *schema = parsed("{'oneOf':[{'format':'date'},{'format':'email'}]}");
    AUTO_JSON cJSON *value = parsed("'2020-01-01'");
    cr_assert(schema_check(schema, value, "", NULL, NULL));
}
