/* Arithmetic, time, text and JSON. */
#include "tests/capabilities/functioncalls/calling.h"

/* Without a `key`, the call is refused with these words. */
struct row {
    const char *tool, *arguments, *key, *wanted;
};

static void expect_rows_hold(const struct row *rows)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    sandbox_set(box, "TZ", "GMT0BST,M3.5.0/1,M10.5.0");
    for (const struct row *row = rows; row->tool; row++) {
        struct program *call = call_tool(box, row->tool, row->arguments);
        if (row->key)
            expect_member(call, row->key, row->wanted);
        else
            expect_failure(call, 1, row->wanted);
    }
}

#define EVAL(expression) "math.eval", "{'expression':'" expression "'}"

Test(adapters, arithmetic)
{
    expect_rows_hold((const struct row[]){
        {EVAL("1 + 2 * 3 - 4 / 8"), "value", "6.5"},
        {EVAL("0.1 + .2"), "value", "0.3"},
        {EVAL("-2^2 + 2**3^2 + 2^-1"), "value", "508.5"},
        {EVAL("(10 - 3 - 2) % 3 × 1e3"), "value", "2000"},
        {EVAL("123456789 * 987654321"), "value", "121932631112635269"},
        {EVAL("round(pi, 2) + max(1, 5, 3) + log(8, 2) + ln(e) + sqrt(16)"), "value", "16.14"},
        {EVAL("1 / (2 - 2)"), NULL, "divides by zero"},
        {EVAL("sqrt(-1)"), NULL, "not a real number"},
        {EVAL("9^9^9"), NULL, "too large"},
        {EVAL("(1 + 2"), NULL, "expected ) at the end"},
        {EVAL("1,000"), NULL, "expected an operator at \",000\""},
        {EVAL("2 * x"), NULL, "known function at \"x\""},
        {0},
    });
    AUTO_BOX struct sandbox *box = sandbox_open();
    char deep[9000] = {0};
    memset(deep, '(', sizeof deep - 1);
    expect_failure(call_tool(box, "math.eval", sandbox_format(box, "{'expression':'%s'}", deep)), 1,
                   "nested too deeply");
}

Test(adapters, time)
{
    expect_rows_hold((const struct row[]){
        {"time.add", "{'time':'2024-01-31','months':1}", "utc", "'2024-02-29T00:00:00Z'"},
        {"time.add", "{'time':'2000-01-01'}", "weekday", "'Saturday'"},
        {"time.add", "{'time':'2024-03-30 09:00','days':1}", "local", "'2024-03-31T09:00:00+0100'"},
        {"time.add", "{'time':'2024-03-30 09:00','hours':24}", "local",
         "'2024-03-31T10:00:00+0100'"},
        {"time.add", "{'time':'2024-06-01T12:00:05.5-05:30','minutes':-1}", "utc",
         "'2024-06-01T17:29:05Z'"},
        {"time.between", "{'from':'2024-03-01','to':'2024-04-01'}", "days", "31"},
        {"time.between", "{'from':'2024-01-01T00:00Z','to':'2024-01-01T00:00+0200'}", "hours",
         "-2"},
        {"time.add", "{'time':'2023-02-29'}", NULL, "must be a real date"},
        {"time.between", "{'to':'tomorrow'}", NULL, "to: must be a real date"},
        {0},
    });
}

Test(adapters, text)
{
    expect_rows_hold((const struct row[]){
        {"text.count", "{'text':'né à\\n b'}", "words", "3"},
        {"text.count", "{'text':'né à\\n b'}", "characters", "7"},
        {"text.count", "{'text':'a\\nb\\n'}", "lines", "2"},
        {"text.find", "{'text':'a.b É.é','pattern':'.'}", "count", "2"},
        {"text.find", "{'text':'É é','pattern':'é','ignore_case':true}", "count", "2"},
        {"text.find", "{'text':'x\\nk=1','pattern':'^(\\\\w)=(\\\\d)(!)?','regex':true}", "matches",
         "[{'line':2,'text':'k=1','groups':['k','1','']}]"},
        {"text.replace", "{'text':'a\\u0000a','pattern':'a','with':'$0'}", "text", "'$0\\u0000$0'"},
        {"text.replace", "{'text':'ab','pattern':'(a)(b)','with':'$2$1$$$5','regex':true}", "text",
         "'ba$$5'"},
        {"text.replace", "{'text':'éa','pattern':'x*','with':'-','regex':true}", "text", "'-é-a-'"},
        {"text.find", "{'text':'a','pattern':'(','regex':true}", NULL, "not a valid pattern"},
        {"text.find",
         "{'text':'aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa!','pattern':'(a+)+$','regex':"
         "true}",
         NULL, "takes too long"},
        {"text.convert", "{'text':'né','to':'upper'}", "text", "'NÉ'"},
        {"text.convert", "{'text':'NÉ','to':'lower'}", "text", "'né'"},
        {"text.convert", "{'text':'é\\u0000','to':'base64'}", "text", "'w6kA'"},
        {"text.convert", "{'text':'w6kA','to':'from-base64'}", "text", "'é\\u0000'"},
        {"text.convert", "{'text':'é \\u0000','to':'url'}", "text", "'%C3%A9%20%00'"},
        {"text.convert", "{'text':'%C3%A9%20','to':'from-url'}", "text", "'é '"},
        {"text.convert", "{'text':'%C','to':'from-url'}", NULL, "not valid for from-url"},
        {"text.convert", "{'text':'/w==','to':'from-base64'}", NULL, "is not text"},
        {0},
    });
}

Test(adapters, a_replacement_cannot_grow_without_limit)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    const char *arguments =
        sandbox_format(box, "{'text':'%*s','pattern':' ','with':'%*s'}", 50000, "", 50000, "");
    expect_failure(call_tool(box, "text.replace", arguments), 1, "the limit of 4 MiB");
}

#define ITEMS "{'json':'{\\'a.b\\':1,\\'items\\':[{\\'id\\':7},{},{\\'id\\':9}]}',"

Test(adapters, json)
{
    expect_rows_hold((const struct row[]){
        {"json.get", ITEMS "'path':'$.items[0].id'}", "value", "7"},
        {"json.get", ITEMS "'path':'items.-1'}", "value", "{'id':9}"},
        {"json.get", ITEMS "'path':'items[*].id'}", "value", "[7,9]"},
        {"json.get", ITEMS "'path':'[\\'a.b\\']'}", "value", "1"},
        {"json.get", ITEMS "'path':'itmes'}", NULL, "the keys there are a.b, items"},
        {"json.get", ITEMS "'path':'items[3]'}", NULL, "in a list of 3"},
        {"json.format", "{'json':'[ 1, 2 ]','compact':true}", "text", "'[1,2]'"},
        {"json.format", "{'json':'[1]'}", "text", "'[\\n  1\\n]'"},
        {"json.format", "{'json':'[1'}", NULL, "json: "},
        {"json.check", "{'json':'[1'}", "valid", "false"},
        {"json.check", "{'json':'[1]'}", "valid", "true"},
        {"json.check", "{'json':'1','schema':'{\\'minimum\\':2}'}", "problem",
         "'must be at least 2, not 1'"},
        {0},
    });
}
