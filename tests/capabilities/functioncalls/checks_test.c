/* What a functioncall may say, and the form in which it is kept. */
#include "capabilities/tools.h"
#include "core/docs/draft.h"
#include "core/tools/functioncall.h"
#include "tests/capabilities/functioncalls/calling.h"
#include "tests/core/docs/scratch.h"
#include "tests/support/dice.h"
#include "tests/support/stub_mcp.h"

#define HAS_ID "parameters: {properties: {id: {type: string}}}\n"
#define HTTP(config) HAS_ID "executor: {kind: http, config: {" config "}}"
#define AT_URL(rest) HTTP("url: 'http://h.test/', " rest)
#define COMMAND(config) HAS_ID "executor: {kind: command, config: {" config "}}"

Test(functioncall, one_that_cannot_bind_is_refused_with_the_reason)
{
    static const char *const cases[][2] = {
        {"description: Nothing.", "\"executor\" is missing"},
        {"executor: {kind: grid-cell}",
         "adapter, http, integration, command, action, mcp-tool, client"},
        {"executor: {kind: fabric, node: a}", "\"fabric\" cannot run here: levi has no cluster"},
        {"executor: {kind: HTTP, url: x}", "there is no such kind"},
        {"executor: {kind: adapter}", "\"ref\" is missing"},
        {"executor: {kind: adapter, ref: time.nwo}", "no adapter \"time.nwo\"; did you mean"},
        {"executor: {kind: adapter, ref: save_persona}", "of kind client, not adapter"},
        {"executor: {kind: client, ref: time.now}", "of kind adapter, not client"},
        {"executor: {kind: client, ref: other}", "is a functioncall"},
        {"executor: {kind: mcp-tool, ref: search}", "such as github.search"},
        {"executor: {kind: adapter, ref: time.wait, config: {secs: 1}}", "unknown key \"secs\""},
        {"executor: {kind: adapter, ref: time.wait, config: {seconds: x}}", "must be a number"},
        {HAS_ID "executor: {kind: adapter, ref: time.now}", "time.now takes no \"id\""},
        {"parameters: {type: object}\nexecutor: {kind: adapter, ref: time.wait}", "needs \"sec"},
        {"parameters: {id: string}\nexecutor: {kind: command, ref: cat}", "under properties"},
        {"parameters: {type: string}\nexecutor: {kind: command, ref: cat}", "must be object"},
        {HAS_ID "input: {type: object}\nexecutor: {kind: command, ref: cat}", "key \"input\""},
        {"executor: {kind: http}", "\"url\" is missing"},
        {HTTP("url: 'ftp://h.test/'"), "must start with http"},
        {HTTP("url: '{id}'"), "never choose the scheme, host or port"},
        {HTTP("url: '{id}://h.test/'"), "never choose the scheme, host or port"},
        {HTTP("url: 'http://{id}.h.test/'"), "never choose the scheme, host or port"},
        {HTTP("url: 'http://h.test{{id}}'"), "never choose the scheme, host or port"},
        {HTTP("url: 'http://h.test:{id}/'"), "never choose the scheme, host or port"},
        {HTTP("url: 'http://h.test/{id'"), "one word in braces"},
        {HTTP("url: 'http://h.test/{idd}'"), "did you mean {id}?"},
        {AT_URL("headers: {Host: '{id}'}"), "never choose this header"},
        {AT_URL("headers: {'{id}': x}"), "without a placeholder"},
        {AT_URL("headers: {Authorization: Bearer abcdef123456}"), "use kind integration"},
        {AT_URL("headers: {X-Token: '${TOKEN}'}"), "use kind integration"},
        {AT_URL("key_env: TOKEN"), "of kind integration"},
        {AT_URL("method: GET, body: {a: b}"), "a GET has none"},
        {AT_URL("body: '{\"n\": {id}}'"), "not valid JSON"},
        {AT_URL("timout: 3"), "did you mean \"timeout\""},
        {"executor: {kind: integration, ref: 'http://h.test/'}", "names its key"},
        {"executor: {kind: command, ref: ls -l}", "never a shell line"},
        {COMMAND("command: 'cat|wc'"), "never a shell line"},
        {COMMAND("argv: [ls -l]"), "never a shell line"},
        {COMMAND("argv: []"), "must start with a program"},
        {COMMAND("argv: ['{id}']"), "never choose the program"},
        {COMMAND("argv: [env, bash, -ec, 'echo {id}']"), "would be run as code"},
        {COMMAND("argv: [python3, -c, 'print({id})']"), "would be run as code"},
        {COMMAND("argv: [node, '--eval={id}']"), "would be run as code"},
        {COMMAND("argv: [bash, -c, -o, pipefail, 'echo {id}']"), "would be run as code"},
        {COMMAND("argv: [bash, --rcfile, /dev/null, -c, 'echo {id}']"), "would be run as code"},
        {COMMAND("argv: [perl, -I, ./lib, -e, '1;', -e, 'print {id}']"), "would be run as code"},
        {COMMAND("argv: [ruby, -rlogger, -e, 'p {id}']"), "would be run as code"},
        {COMMAND("argv: [awk, -F, ':', '/{id}/', list]"), "would be run as code"},
        {AT_URL("body: {a: {api_key: abcdef123456}}"), "body: this looks like a key"},
        {HAS_ID "executor: {kind: integration, ref: 'http://h.test/', key_env: K, headers: "
                "{authorization: '{id}'}}",
         "Authorization carries the key"},
        {COMMAND("argv: [env, '{id}']"), "{id} could choose the program that env runs"},
        {COMMAND("argv: [env, -u, A, B=c, nice, -n, '5', 'bin/{id}']"), "could choose the program"},
        {COMMAND("argv: [/usr/bin/timeout, '5', '{id}']"), "could choose the program"},
        {COMMAND("argv: [env, '--split-string=ls {id}']"), "could choose the program"},
        {COMMAND("argv: [tool, --token, abcdef123456]"), "name it in env"},
        {COMMAND("argv: [tool], env: {TOKEN: abcdef123456}"), "env.TOKEN"},
    };
    AUTO_BOX struct sandbox *box = sandbox_open();
    expect_ok(levi_piped(box,
                         "{type: functioncall, name: other, executor: {kind: command, ref: cat}}",
                         "import", "-"));
    for (size_t i = 0; i < COUNT(cases); i++) {
        struct program *import = import_tool(box, cases[i][0]);
        expect_failure(import, 1, cases[i][1]);
        expect_lacks(import->err, "abcdef123456");
    }
    expect_failure(
        levi_piped(box, "{type: functioncall, name: weather, executor: {kind: command, ref: cat}}",
                   "import", "-"),
        1, "a built-in tool has it");
}

static void expect_kept(struct sandbox *box, const char *lines, const char *key, const char *json)
{
    expect_ok(import_tool(box, lines));
    expect_member(levi(box, "show", "--json", "functioncall", "t"), key, json);
    expect_contains(expect_ok(levi_piped(box, levi_ok(box, "show", "functioncall", "t"), "import",
                                         "--json", "-")),
                    "unchanged");
}

Test(functioncall, the_natural_ways_of_writing_one_come_to_one_form)
{
    static const char *const commands[] = {
        "executor: {kind: command, ref: wc, config: {args: [-l]}}",
        "executor: {kind: command, ref: wc, config: {argv: [wc, -l]}}",
        "executor: {kind: command, ref: [wc, -l]}",
        "executor: {kind: command, command: wc, args: [-l]}",
        "executor: {kind: command, config: {command: [wc, -l]}}",
    };
    AUTO_BOX struct sandbox *box = sandbox_open();
    for (size_t i = 0; i < COUNT(commands); i++)
        expect_kept(box, commands[i], "executor",
                    "{'kind':'command','config':{'argv':['wc','-l']}}");
    expect_kept(box,
                HAS_ID "executor: {kind: http, ref: 'PUT http://h.test/', query: {q: {id}},"
                       " config: {json: '{\"a\": \"{id}\"}'}}",
                "executor",
                "{'kind':'http','config':{'method':'PUT','url':'http://h.test/',"
                "'query':{'q':'{id}'},'body':{'a':'{id}'}}}");
    expect_kept(box, "executor: {kind: http, ref: 'http://h.test/{id}'}", "parameters",
                "{'type':'object','properties':{'id':{'type':'string'}},'required':['id']}");
    expect_kept(
        box, "executor: {kind: http, ref: 'http://h.test/', body: {a: {a}, b: {c: null}}}",
        "executor",
        "{'kind':'http','config':{'url':'http://h.test/','body':{'a':'{a}','b':{'c':null}}}}");
    expect_ok(import_tool(box, COMMAND("argv: [python3, -m, tool, -c, '{id}']")));
    for (const char *const *alias = WORDS("inputSchema", "input", "schema", "args"); *alias;
         alias++)
        expect_kept(box,
                    sandbox_format(box, "%s: {required: [%s]}\n%s", *alias, *alias, commands[0]),
                    "parameters", sandbox_format(box, "{'required':['%s']}", *alias));
}

Test(functioncall, scalars_get_the_types_of_their_places)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    const char *lines =
        "inputSchema:\n"
        "  additionalProperties: false\n"
        "  properties:\n"
        "    v: {type: string, enum: [1.10, true], default: 1.10, description: 42}\n"
        "    type: {type: [integer, null], minimum: 1}\n"
        "executor: {kind: command, ref: echo, args: [1.10, true, 007],\n"
        "  config: {timeout: 2, v: 1.10, env: {N: 1.0}}}";
    expect_kept(box, lines, "parameters",
                "{'additionalProperties':false,'properties':{"
                "'v':{'type':'string','enum':['1.10','true'],'default':'1.10','description':'42'},"
                "'type':{'type':['integer','null'],'minimum':1}}}");
    expect_kept(box, lines, "executor",
                "{'kind':'command','config':{'argv':['echo','1.10','true','007'],"
                "'env':{'N':'1.0'},'defaults':{'v':'1.10'},'timeout':2}}");
    expect_kept(box,
                "executor: {kind: adapter, ref: text.replace, config: {with: 1.10, regex: false}}",
                "executor",
                "{'kind':'adapter','ref':'text.replace','config':{'with':'1.10','regex':false}}");
}

Test(functioncall, only_what_could_act_arrives_inert)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    expect_ok(
        levi_piped(box,
                   "{type: functioncall, name: a, executor: {kind: adapter, ref: time.now}}\n---\n"
                   "{type: functioncall, name: c, consequence: routine,"
                   " executor: {kind: command, ref: cat}}",
                   "import", "-"));
    expect_contains(levi_ok(box, "call", "a"), "utc");
    expect_failure(levi(box, "call", "--yes", "c"), 1, "inert");
}

Test(functioncall, an_mcp_tool_needs_its_service_and_its_tool)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    const char *lines =
        "consequence: routine\nexecutor: {kind: mcp-tool, ref: stub.echo, config: {text: Fixed.}}";
    expect_failure(import_tool(box, lines), 1, "no service \"stub\"");
    stub_on_stdio(box, "modern", "");
    expect_ok(import_tool(box, lines));
    expect_contains(levi_ok(box, "call", "t"), "Fixed.");
    expect_failure(import_tool(box, "executor: {kind: mcp-tool, ref: stub.ehco}"), 1,
                   "has no tool \"ehco\"");
    expect_failure(import_tool(box, "executor: {kind: adapter, ref: stub.echo}"), 1,
                   "of kind mcp-tool");
}

Test(functioncall, a_draft_can_be_given_the_blank_of_each_kind)
{
    AUTO_SCRATCH struct sandbox *box = scratch_open();
    cr_assert(tools_load(NULL));
    struct doc *doc =
        scratch_draft(functioncall_type, "t", "{'executor':{'kind':'command','ref':'cat'}}");
    const cJSON *executor =
        json_get(json_get(doctype_schema(functioncall_type), "properties"), "executor");
    JSON_EACH (kind, json_get(json_get(json_get(executor, "properties"), "kind"), "enum")) {
        struct error err;
        cr_assert(
            draft_set(doc, "executor", functioncall_blank(kind->valuestring), BY_OPERATOR, &err),
            "%s", err.text);
        scratch_set(doc, "description", "'Typed.'", BY_OPERATOR);
        AUTO_JSON cJSON *blank = functioncall_blank(kind->valuestring);
        cr_assert(json_equal(json_get(draft_body(doc), "executor"), blank));
        AUTO_JSON cJSON *other = json_string("integration");
        cr_assert_eq(draft_set(doc, "executor/kind", json_copy(other), BY_OPERATOR, NULL),
                     json_equal(kind, other));
    }
}

Test(functioncall, any_config_is_refused_or_settles_at_once)
{
    static const char *const kinds[] = {"http", "integration", "command"};
    static const char *const keys[] = {"url", "argv", "query",    "headers", "body",       "args",
                                       "env", "json", "defaults", "method",  "key_command"};
    struct dice dice = {7};
    int accepted = 0;
    for (int round = 0; round < 3000; round++) {
        AUTO_JSON cJSON *body = scratch_json("{'type':'functioncall','name':'t'}");
        cJSON *executor = json_set(body, "executor", functioncall_blank(DICE_PICK(&dice, kinds)));
        json_set(dice_roll(&dice, 2) ? executor : json_get(executor, "config"),
                 DICE_PICK(&dice, keys), dice_json(&dice, 2));
        if (!dice_roll(&dice, 4))
            json_set(body, "parameters", dice_json(&dice, 2));
        if (!doctype_accept(functioncall_type, body, NULL, NULL))
            continue;
        accepted++;
        AUTO_JSON cJSON *again = json_copy(body);
        cr_assert(doctype_accept(functioncall_type, again, NULL, NULL) && json_equal(again, body),
                  "%s", json_print(body));
    }
    cr_assert_gt(accepted, 100);
}

Test(functioncall, a_narrower_contract_keeps_the_other_arguments_out)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    expect_ok(import_tool(box,
                          "parameters: {properties: {days: {type: integer}}}\n"
                          "executor: {kind: adapter, ref: time.add, config: {time: 2026-01-01}}"));
    expect_member(call_tool(box, "t", "{'days':1}"), "weekday", "'Friday'");
    expect_failure(call_tool(box, "t", "{'months':1}"), 1, "is not one of its parameters");
}

Test(functioncall, a_launcher_takes_arguments_that_cannot_choose_any_program)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    routine_tool(box, COMMAND("argv: [env, 'WORD={id}', printenv, WORD]"));
    expect_member(call_tool(box, "t", "{'id':'a b'}"), "text", "'a b\\n'");
    routine_tool(box, "parameters: {properties: {id: {enum: [echo]}, word: {type: string}}}\n"
                      "executor: {kind: command, config: {argv: [env, '{id}', '{word}']}}");
    expect_member(call_tool(box, "t", "{'id':'echo','word':'hi'}"), "text", "'hi\\n'");
}
