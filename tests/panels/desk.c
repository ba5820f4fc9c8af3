#include "tests/panels/desk.h"

struct sandbox *desk_open(void)
{
    struct sandbox *box = sandbox_open();
    desk_import(box, "type: map\n"
                     "name: house\n"
                     "rules:\n"
                     "  - {id: force, kind: never, text: Force a push., why: It loses work.}\n"
                     "  - {id: tests, kind: must, text: Run the tests., why: They catch slips.}\n"
                     "  - {id: small, kind: prefer, text: Small patches., why: They get read.}\n"
                     "---\n"
                     "{type: persona, name: ada, description: A poet, prompt: Answer in haiku.,\n"
                     " maps: [house], toolbanks: [clock]}\n"
                     "---\n"
                     "{type: persona, name: bob, description: A novelist,\n"
                     " prompt: Answer in prose., toolbanks: [clock]}\n");
    return box;
}

void desk_import(struct sandbox *box, const char *yaml)
{
    levi_ok(box, "import", "--trust", "--replace", sandbox_write(box, "import.yaml", yaml));
}

void desk_deny(struct sandbox *box, const char *tool)
{
    desk_import(box, sandbox_format(box,
                                    "{type: persona, name: ada, prompt: Answer in haiku.,\n"
                                    " capabilities: {mode: deny, tools: [%s]}}\n",
                                    tool));
}

void submit(struct hud *hud, const char *text)
{
    type(hud, text);
    press(hud, "enter");
}

void command(struct hud *hud, const char *title)
{
    press(hud, "ctrl+p");
    submit(hud, title);
}

void pick_persona(struct hud *hud, const char *name)
{
    press(hud, "f2 /");
    type(hud, name);
    press(hud, "esc");
}

void add_to_prompt(struct hud *hud, const char *text)
{
    press(hud, "f2 e ctrl+end");
    type(hud, text);
    press(hud, "esc");
}

void desk_expect_revision(struct sandbox *box, const char *name, int revision)
{
    sandbox_expect_rows(box,
                        sandbox_format(box,
                                       "SELECT d.revision, count(*) FROM documents d"
                                       " JOIN revisions ON document = d.id WHERE name = '%s'",
                                       name),
                        sandbox_format(box, "%d|%d", revision, revision));
}

void desk_expect_journalled(struct sandbox *box, const char *text)
{
    sandbox_expect_rows(
        box, sandbox_format(box, "SELECT count(*) FROM journal WHERE instr(data, '%s')", text),
        "1");
}

/* The parentheses round a helper's name keep the caller's line in its report. */
void desk_expect_refusal(struct sandbox *box, int chat, const char *reason)
{
    const char *result = mock_tool_result((mock_chat)(box->mock, chat));
    if (!text_starts(result, "Not done:") || !strstr(result, reason))
        check_fail("expected a refusal with \"%s\", but got\n%s", reason, result);
}

void desk_expect_order(const char *text, const char *first, const char *second)
{
    const char *at = strstr(text, first);
    if (!at || !strstr(at, second))
        check_fail("expected \"%s\" and then \"%s\" in\n%s", first, second, text);
}

void choose(struct hud *hud, const char *key, const char *label)
{
    AUTO_FREE char *row = xformat("%s  %s", key, label);
    expect_text(hud, row);
    press(hud, key);
}
