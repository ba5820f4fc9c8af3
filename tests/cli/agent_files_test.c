#include "core/base/text.h"
#include "tests/support/dice.h"
#include "tests/support/sandbox.h"

#define CLAUDE ".claude/agents/a.md"
#define OPENCODE ".opencode/agents/a.md"
#define COPILOT ".github/agents/a.agent.md"

static const char *const agent_formats[] = {"claude-agent", "opencode-agent", "copilot-agent"};

static struct program *import_keys(struct sandbox *box, const char *path, const char *keys)
{
    sandbox_write(box, path, sandbox_format(box, "---\n%s\n---\nHelp.\n", keys));
    return levi(box, "import", "--replace", "--trust", path);
}

static cJSON *shown(struct sandbox *box, const char *name)
{
    return json_parse(levi_ok(box, "show", "persona", name, "--json"), NULL);
}

/* Such as "deny run_shell". */
static const char *policy_of(struct sandbox *box)
{
    AUTO_JSON cJSON *body = shown(box, "a");
    AUTO_BUF struct buf line = {0};
    buf_put(&line, json_text(json_get(body, "capabilities"), "mode"));
    JSON_EACH (tool, json_get(json_get(body, "capabilities"), "tools"))
        buf_join(&line, " ", tool->valuestring);
    return sandbox_format(box, "%s", line.data);
}

static void save_with(struct sandbox *box, const char *fields)
{
    expect_ok(levi_piped(box, sandbox_format(box, "type: persona\nname: a\n%s\n", fields), "import",
                         "--replace", "--trust", "-"));
}

Test(agent_files, every_restriction_stays_one)
{
    static const char *const cases[][3] = {
        {CLAUDE, "name: a", "all"},
        {CLAUDE, "tools: Read, Grep, mcp__db__get", "allow read_file search_files db.get"},
        {CLAUDE, "tools: []", "allow"},
        {CLAUDE, "tools:", "allow"},
        {CLAUDE, "tools: 7", "allow"},
        {CLAUDE, "tools: *", "all"},
        {CLAUDE, "tools: Read Bash(git log:*)", "allow read_file Bash(git log:*)"},
        {CLAUDE, "tools: [Read, Bash]\ndisallowedTools: Bash(rm:*)", "allow read_file"},
        {CLAUDE, "disallowedTools: Write, Odd", "deny write_file Odd"},
        {CLAUDE, "tools: Read, mcp__a__b\ndisallowedTools: mcp__*", "allow read_file"},
        {CLAUDE, "permissionMode: plan", "deny write_file edit_file run_shell"},
        {OPENCODE, "tools: {read: true}", "all"},
        {OPENCODE, "tools: {write: false, edit: true}", "deny write_file edit_file"},
        {OPENCODE, "tools: {'*': false, grep: true}", "allow search_files"},
        {OPENCODE, "permission: ask", "allow"},
        {OPENCODE, "permission: allow", "all"},
        {OPENCODE, "permission: {bash: ask, odd: deny}", "deny run_shell odd"},
        {OPENCODE, "permission: {bash: {'*': allow, 'rm *': deny}}", "deny run_shell"},
        {OPENCODE, "permission: {'*': deny, bash: {ls: allow}, read: allow}", "allow read_file"},
        {OPENCODE, "permission: {'*': deny, 'db_*': allow, db_drop: deny}", "allow"},
        {OPENCODE, "permission: {'*': deny, é: allow, éé: allow, '?': deny}", "allow éé"},
        {OPENCODE, "permission: {'*': deny, web/get: allow, 'w*t': deny}", "allow"},
        {OPENCODE, "permission:\n  bash:\n    *: deny", "allow"},
        {OPENCODE, "permissions: [{action: shell, resource: '*', effect: deny}]", "deny run_shell"},
        {OPENCODE, "permissions: [{action: read, effect: allow}, {action: '*', effect: ask}]",
         "allow"},
        {OPENCODE, "permissions: [bash]", "allow"},
        {COPILOT, "tools: ['*']", "all"},
        {COPILOT, "tools: []", "allow"},
        {COPILOT, "tools: [search, github/*]", "allow list_files search_files github/*"},
        {COPILOT, "agents: []", "deny Task"},
    };
    AUTO_BOX struct sandbox *box = sandbox_open();
    for (size_t i = 0; i < COUNT(cases); i++) {
        expect_ok(import_keys(box, cases[i][0], cases[i][1]));
        expect_same(sandbox_format(box, "%s: %s", cases[i][1], policy_of(box)),
                    sandbox_format(box, "%s: %s", cases[i][1], cases[i][2]));
    }
}

Test(agent_files, a_round_trip_gives_the_same_document)
{
    static const char *const cases[][3] = {
        {"claude-agent", "Code Critic",
         "---\r\nname: Code Critic\r\ndescription: Use when: asked\r\ntools: Read, Bash(git:*)\r\n"
         "model: opus\r\nmaxTurns: 4\r\ncolor: red\r\n---\r\nPay $5 {{now}}.\r\n\r\n---\r\nCafé"},
        {"opencode-agent", "in",
         "---\n# Note\nmode: subagent\nmodel: acme/big#high\nmaxSteps: 3\ntemperature: 9\n"
         "permission:\n  bash: {'*': ask, 'git *': allow}\n---\nHelp.\n"},
        {"opencode-agent", "in",
         "---\nrequest: {body: {temperature: 0.2}}\n"
         "permissions: [{action: edit, resource: '*.env', effect: deny}]\n---\n"},
        {"copilot-agent", "The Mentor",
         "---\nname: The Mentor\nmodel: [One (copilot), Two]\ntools: [web/fetch, odd]\n"
         "handoffs: [{label: Go, agent: b}]\n---\nTeach.\n"},
        {"copilot-agent", "in", "No front matter.\n"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        AUTO_BOX struct sandbox *box = sandbox_open();
        AUTO_BOX struct sandbox *other = sandbox_open();
        const char *format = cases[i][0], *name = cases[i][1];
        levi_ok(box, "import", "--from", format, sandbox_write(box, "in.md", cases[i][2]));
        sandbox_write(other, "out.md", levi_ok(box, "export", "persona", name, "--as", format));
        levi_ok(other, "import", "--from", format, "out.md");

        AUTO_JSON cJSON *first = shown(box, name);
        AUTO_JSON cJSON *second = shown(other, name);
        cr_expect(json_equal(first, second), "%s", sandbox_read(other, "out.md"));
    }
}

Test(agent_files, comments_and_values_keep_their_form)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    expect_ok(
        import_keys(box, OPENCODE,
                    "description: 'Fixes #12'\n# It's slow\nhidden: true # for now\ntop_p: 0.5"));

    expect_same(levi_ok(box, "export", "persona", "a", "--as", "opencode-agent"),
                "---\n# It's slow\n# for now\nname: a\ndescription: \"Fixes #12\"\nhidden: true\n"
                "top_p: 0.5\n---\n\nHelp.\n");
}

Test(agent_files, place_tells_them_apart_and_doubt_asks)
{
    static const char *const cases[][2] = {
        {CLAUDE, "claude-agent"},
        {".config/opencode/agent/a.md", "opencode-agent"},
        {".github/agents/a.md", "copilot-agent"},
        {"a.chatmode.md", "copilot-agent"},
        {".claude/agents/a.agent.md", "claude-agent"},
    };
    AUTO_BOX struct sandbox *box = sandbox_open();
    for (size_t i = 0; i < COUNT(cases); i++) {
        expect_ok(import_keys(box, cases[i][0], "description: Helps"));
        expect_contains(levi_ok(box, "import", "--json", cases[i][0]), cases[i][1]);
    }
    expect_failure(import_keys(box, "loose.md", "description: Helps"), 1, "--from");
    expect_same(expect_ok(import_keys(box, ".opencode/agents/team/b.md", "mode: all")),
                "created persona team/b\n");
}

Test(agent_files, front_matter_that_never_ends_is_refused)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    sandbox_write(box, CLAUDE, "---\nname: a\ntools: Read\nHelp.\n");

    expect_failure(levi(box, "import", CLAUDE), 1, "a.md:1: the front matter must");
}

Test(agent_files, a_missing_model_is_reported_and_the_persona_answers)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    expect_contains(import_keys(box, CLAUDE, "model: opus")->err, "the model \"opus\"");
    mock_say(box->mock, "Hello.");

    expect_same(levi_ok(box, "ask", "-p", "a", "Hi"), "Hello.\n");
    expect_contains(levi_ok(box, "export", "persona", "a", "--as", "claude-agent"), "model: opus");
}

Test(agent_files, replacing_never_widens_without_trust)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    expect_ok(import_keys(box, CLAUDE, "tools: Read"));
    sandbox_write(box, CLAUDE, "---\ntools: Read, Bash\n---\nHelp more.\n");

    expect_contains(levi(box, "import", "--replace", CLAUDE)->err, "stays as narrow");

    expect_same(policy_of(box), "allow read_file");
    expect_contains(levi_ok(box, "export", "persona", "a", "--as", "claude-agent"),
                    "tools: Read\n");
}

Test(agent_files, a_restriction_is_translated_or_needs_force)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    expect_ok(import_keys(box, OPENCODE, "permission: {bash: ask}"));
    expect_contains(levi_ok(box, "export", "persona", "a", "--as", "claude-agent"),
                    "disallowedTools: Bash\n");
    expect_failure(levi(box, "export", "persona", "a", "--as", "copilot-agent"), 1, "--force");
    levi_ok(box, "export", "persona", "a", "--as", "copilot-agent", "--force");

    expect_ok(import_keys(box, OPENCODE, "permission: {db_drop: deny}"));
    expect_failure(levi(box, "export", "persona", "a", "--as", "claude-agent"), 1, "--force");
}

Test(agent_files, no_export_allows_more_than_the_policy)
{
    static const char *const tools[] = {"read_file", "write_file", "edit_file", "list_files",
                                        "run_shell", "WebFetch",   "edit",      "'*'"};
    AUTO_BOX struct sandbox *box = sandbox_open();
    AUTO_BOX struct sandbox *other = sandbox_open();
    struct dice dice = {5};
    for (size_t round = 0; round < 18; round++) {
        AUTO_BUF struct buf list = {0};
        for (size_t i = 0; i < COUNT(tools); i++)
            if (dice_roll(&dice, 2))
                buf_join(&list, ", ", tools[i]);
        save_with(box,
                  sandbox_format(box, "capabilities: {mode: allow, tools: [%s]}", buf_text(&list)));
        const char *format = agent_formats[round % COUNT(agent_formats)];
        expect_ok(levi_piped(other, levi_ok(box, "export", "persona", "a", "--as", format),
                             "import", "--replace", "--trust", "--from", format, "-"));

        AUTO_JSON cJSON *back = shown(other, "a");
        expect_same(json_text(json_get(back, "capabilities"), "mode"), "allow");
        JSON_EACH (tool, json_get(json_get(back, "capabilities"), "tools"))
            expect_contains(buf_text(&list), tool->valuestring);
    }
}

Test(agent_files, tools_that_we_lack_get_one_warning)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    sandbox_write(box, ".claude/agents/a.md", "---\nname: a\ntools: One, Two, Three\n---\nHi.\n");
    expect_contains(levi(box, "import", ".claude")->err,
                    "there is no tool \"One\", \"Two\" or \"Three\" in levi;");
}

Test(agent_files, denials_reach_our_web_fetch_and_survive_a_repeated_key)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    sandbox_write(box, ".claude/agents/a.md",
                  "---\ndisallowedTools: [WebFetch]\ndisallowedTools: [Bash]\n---\nHi.\n");
    levi_ok(box, "import", ".claude");
    expect_contains(levi_ok(box, "show", "persona", "a"), "tools: [web.fetch, run_shell]");
}
