/* Other programs' lists of MCP servers, and our own YAML for tools. */
#include "tests/support/quotes.h"
#include "tests/support/sandbox.h"

/* JSON with ' for ". */
static const char *requoted(struct sandbox *box, const char *text)
{
    AUTO_FREE char *copy = quotes_doubled(text);
    return sandbox_format(box, "%s", copy);
}

static struct program *import_file(struct sandbox *box, const char *name, const char *text)
{
    sandbox_write(box, name, requoted(box, text));
    return levi(box, "import", name);
}

static void expect_service(struct sandbox *box, const char *name, const char *fields)
{
    AUTO_JSON cJSON *body = json_parse(levi_ok(box, "show", "service", name, "--json"), NULL);
    expect_json(body, requoted(box, sandbox_format(box, "{'type':'service','name':'%s',%s}", name,
                                                   fields)));
}

Test(server_files, each_program_s_file_gives_the_same_service)
{
    static const char *const files[][2] = {
        {".mcp.json", "{'mcpServers':{'a':{'command':'run','args':['x',1],'env':{'P':80}}}}"},
        {".cursor/mcp.json", "{'mcpServers':{'a':{'command':'run x 1','env':{'P':'80'}}}}"},
        {".vscode/mcp.json", "// mine\n{'inputs':[],'servers':{'a':{'type':'stdio', /* } */\n"
                             "'command':'run','args':['x','1',],'env':{'P':'80'},},},}"},
        {".vscode/settings.json",
         "{'mcp':{'servers':{'a':{'command':'run','args':['x','1'],'env':{'P':'80'}}}}}"},
        {".zed/settings.json", "{'theme':'a//b','context_servers':{'a':{'command':{'path':'run',"
                               "'args':['x','1'],'env':{'P':'80'}},'settings':{}}}}"},
        {"plugin/.mcp.json", "{'a':{'command':'run','args':['x','1'],'env':{'P':'80'}}}"},
        {"opencode.json",
         "{'mcp':{'a':{'type':'local','command':['run','x','1'],'environment':{'P':'80'}}}}"},
    };
    for (size_t i = 0; i < COUNT(files); i++) {
        AUTO_BOX struct sandbox *box = sandbox_open();
        sandbox_write(box, sandbox_format(box, "repo/%s", files[i][0]), requoted(box, files[i][1]));
        sandbox_write(box, "repo/package.json", requoted(box, "{'repository':{'url':'a'}}"));
        sandbox_write(box, "repo/empty/.mcp.json", requoted(box, "{'mcpServers':{}}"));
        struct program *run = levi(box, "import", "repo");
        expect_same(expect_ok(run), "created service a\n");
        expect_contains(run->err, "inert until you approve it");
        expect_contains(run->err, "until you approve its command, env");
        expect_service(box, "a", "'command':['run','x','1'],'env':{'P':'80'}");
    }
}

Test(server_files, an_editor_s_variables_become_ours)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    expect_failure(
        import_file(
            box, "p/.vscode/mcp.json",
            "{'servers':{'db':{'command':'${userHome}/run','args':['${workspaceFolder}${/}a',"
            "'${A:-b}','$5'],'env':{'A_KEY':'${input:api-key}','B':'${env:C}','D':'$E'}}}}"),
        0, "is now ${DB_API_KEY}");
    expect_service(box, "db",
                   sandbox_format(box,
                                  "'command':['${HOME}/run','%s/p/a','${A:-b}','$5'],"
                                  "'env':{'A_KEY':'${DB_API_KEY}','B':'${C}','D':'${E}'}",
                                  box->home));
}

#define KEYED                                                                                      \
    "{'mcpServers':{'a':{'command':'run','args':['--token','hunter2-a','--api-key=hunter2-b',"     \
    "'postgres://me:hunter2-c@db/x'],'env':{'GITHUB_TOKEN':'hunter2-d','API_KEY':'hunter2-e',"     \
    "'X':'${X_TOKEN:-hunter2-f}'},'oauth':{'secret':'hunter2-g'}},"                                \
    "'b':{'url':'https://b.test/mcp?key=hunter2-h&x=1','headers':{'Authorization':"                \
    "'Bearer hunter2-i'}},'c':{'command':'run','env':{'GITHUB_TOKEN':'hunter2-j'}}}}"

static void expect_no_key(struct program *run)
{
    expect_lacks(run->out, "hunter2");
    expect_lacks(run->err, "hunter2");
    expect_same(sandbox_shell(run->box, "grep -rl hunter2 \"$LEVI_HOME\"")->out, "");
}

Test(server_files, a_credential_is_replaced_and_never_shown_or_stored)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    sandbox_write(box, "mcp.json", requoted(box, KEYED));
    expect_no_key(levi(box, "import", "--dry-run", "mcp.json"));
    struct program *run = levi(box, "import", "--json", "mcp.json");
    expect_contains(expect_ok(run), "in its env (GITHUB_TOKEN) is replaced with ${GITHUB_TOKEN}");
    expect_no_key(run);
    expect_service(box, "a",
                   "'command':['run','--token','${A_TOKEN}','--api-key=${A_API_KEY}',"
                   "'postgres://me:${A_KEY}@db/x'],'env':{'GITHUB_TOKEN':'${GITHUB_TOKEN}',"
                   "'API_KEY':'${A_API_KEY_2}','X':'${X_TOKEN}'}");
    expect_service(box, "b",
                   "'url':'https://b.test/mcp?key=${B_KEY}&x=1',"
                   "'headers':{'Authorization':'Bearer ${B_AUTHORIZATION}'}");
    expect_contains(levi_ok(box, "show", "service", "c"), "${GITHUB_TOKEN_2}");
    expect_rows(box, "SELECT count(*) FROM origins", "0");

    run = import_file(box, "mcp.json", "{'a':{'command':'new','env':{'A_KEY':'hunter2-k'}}}");
    expect_failure(run, 1, "use --replace");
    expect_no_key(run);
    run = import_file(box, "mcp.json", "{'a':{'env':\n{'A_KEY' 'hunter2-l'}}}");
    expect_failure(run, 1, "mcp.json:2: not valid JSON");
    expect_no_key(run);
    run = import_file(
        box, ".claude/agents/x.md",
        "---\nmcpServers:\n- s: {env: {S_TOKEN: hunter2-m, T_KEY: $THEIRS}}\n---\nGo.\n");
    expect_failure(run, 0, "${S_TOKEN}");
    expect_contains(levi_ok(box, "export", "persona", "x", "--as", "claude-agent"), "$THEIRS");
    expect_no_key(run);
}

Test(server_files, what_cannot_be_used_is_named_and_the_rest_comes_in)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    struct program *run = import_file(
        box, "claude_desktop_config.json",
        "{'mcpServers':{'my.db "
        "server':{'command':'a','cwd':'/x','disabled':true,'autoApprove':['q']},"
        "'my_db_server':{'command':'b'},'old':{'type':'sse','url':'https://a.test/sse'},"
        "'socket':{'url':'wss://a.test'},'extension':{'settings':{}}}}");
    expect_same(expect_ok(run), "created service my_db_server\ncreated service my_db_server-2\n");
    for (const char *const *part = WORDS(
             "renamed from \"my.db server\"", "left out: cwd, autoApprove",
             "\"old\" is left out: it uses the old SSE", "WebSocket", "no command and no url");
         *part; part++)
        expect_contains(run->err, *part);
    expect_service(box, "my_db_server", "'command':['a'],'retired':true");
    expect_failure(import_file(box, "a.json", "{'mcpServers':{'a':{'type':'sse','url':'b'}}}"), 1,
                   "SSE");
    expect_failure(import_file(box, "a.json", "{'mcpServers':{\n'a':{'command':'b','args':'c'}}}"),
                   1, "a.json:2: server \"a\": \"args\" must be a list");
    expect_failure(import_file(box, ".mcp.json", "{'mcpServers':{}}"), 1, "no MCP servers");
    expect_failure(
        import_file(box, ".mcp.json", sandbox_format(box, "{'a':{'url':'%300000s'}}", "b")), 1,
        "limit of 256 KiB");
}

Test(server_files, an_export_reads_back_and_spares_a_file_of_settings)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    const char *text = "{'theme':1,'mcpServers':{'a':{'command':'run','args':['x']}}}";
    expect_ok(import_file(box, "settings.json", text));
    expect_failure(
        levi(box, "export", "service", "a", "--as", "mcp-servers", "-o", "settings.json"), 1,
        "write to a new file");
    levi_ok(box, "export", "service", "a", "--as", "mcp-servers", "-o", "new.json");
    expect_same(levi_ok(box, "import", "new.json"), "unchanged service a\n");
}

static void expect_policy(struct sandbox *box, const char *keys, const char *policy)
{
    sandbox_write(box, ".claude/agents/x.md", sandbox_format(box, "---\n%s\n---\nGo.\n", keys));
    levi_ok(box, "import", "--replace", "--trust", ".claude/agents/x.md");
    AUTO_JSON cJSON *body = json_parse(levi_ok(box, "show", "persona", "x", "--json"), NULL);
    expect_json(json_get(body, "capabilities"), requoted(box, policy));
}

Test(server_files, an_agent_s_mcp_tools_are_those_of_services)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    expect_policy(box, "tools: Read, mcp__git__log, mcp__db, mcp__web__*",
                  "{'mode':'allow','tools':['read_file','git.log','db.*','web.*']}");
    expect_policy(box, "disallowedTools: mcp__db__*", "{'mode':'deny','tools':['db.*']}");
    expect_policy(box, "tools: mcp__db, mcp__git__log\ndisallowedTools: mcp__db__drop",
                  "{'mode':'allow','tools':['git.log']}");
    expect_policy(box, "tools: mcp__db__read, Read\ndisallowedTools: mcp__db",
                  "{'mode':'allow','tools':['read_file']}");
    expect_ok(levi_piped(box,
                         "{type: service, name: db, command: [run]}\n---\n{type: persona, name: y,"
                         " capabilities: {mode: allow, tools: [db.*, db.read, time_now]}}",
                         "import", "-"));
    expect_contains(levi_ok(box, "export", "persona", "y", "--as", "claude-agent"),
                    "tools: mcp__db, mcp__db__read, time_now\n");
    expect_contains(levi_ok(box, "export", "persona", "y", "--as", "copilot-agent"), "db/read");
}

Test(server_files, our_own_yaml_keeps_its_types_inside_free_form_objects)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    sandbox_write(
        box, "own.yaml",
        "type: functioncall\nname: f\nparameters:\n  type: object\n  properties:\n"
        "    n: {type: [integer, 'null'], minimum: 0, default: null, enum: [1, '1', no]}\n"
        "    e: {}\n  required: []\n  additionalProperties: false\n"
        "executor: {kind: command, config: {argv: [sleep, '1']}}\n---\n"
        "type: service\nname: s\ncommand: [run, 1.10, true]\nenv: {A: 010, B: no, C: ''}\n");
    struct program *run = levi(box, "import", "own.yaml");
    expect_failure(run, 0, "until you approve its executor");
    AUTO_JSON cJSON *body = json_parse(levi_ok(box, "show", "functioncall", "f", "--json"), NULL);
    expect_json(json_get(body, "parameters"),
                requoted(box, "{'type':'object','properties':{'n':{'type':['integer','null'],"
                              "'minimum':0,'default':null,'enum':[1,'1','no']},'e':{}},"
                              "'required':[],'additionalProperties':false}"));
    expect_service(box, "s", "'command':['run','1.10','true'],'env':{'A':'010','B':'no','C':''}");
    levi_ok(box, "export", "--all", "all");
    expect_lacks(levi_ok(box, "import", "all"), "replaced");
}

Test(server_files, a_tool_of_a_service_needs_that_service)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    sandbox_write(box, "f.yaml",
                  "{type: functioncall, name: f, executor: {kind: mcp-tool, ref: db.read}}");
    expect_failure(levi(box, "import", "f.yaml"), 1, "executor.ref");
    sandbox_write(box, "mcp.json", requoted(box, "{'db':{'command':'run'}}"));
    levi_ok(box, "import", "f.yaml", "mcp.json");
}

Test(server_files, what_comes_in_together_is_not_missed)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    sandbox_write(box, "all.yaml",
                  "{type: persona, name: p, functioncalls: [f, db.*, lost], skills: [memo]}\n---\n"
                  "{type: functioncall, name: f, executor: {kind: mcp-tool, ref: db.read}}\n---\n"
                  "{type: service, name: db, command: [run]}\n---\n"
                  "{type: skill, name: memo, description: Notes.}\n");
    for (const char *const *option = WORDS("--dry-run", "--replace"); *option; option++) {
        struct program *run = levi(box, "import", *option, "all.yaml");
        expect_failure(run, 0, "there is no tool \"lost\"\n");
        expect_contains(run->err, "inert until you approve");
        expect_lacks(run->err, "there is no skill");
        expect_lacks(run->err, "db.read");
    }
}
