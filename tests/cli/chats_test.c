#include "tests/support/chats.h"
#include "tests/support/dice.h"
#include "tests/support/sandbox.h"

static struct sandbox *with_both(void)
{
    struct sandbox *box = sandbox_open();
    sandbox_write(box, CLAUDE_FILE("one"), CLAUDE_CHAT);
    sandbox_write(box, CODEX_FILE, CODEX_CHAT);
    expect_ok(sandbox_shell(box, "touch -t 202601020304 " CLAUDE_FILE("one")));
    return box;
}

/* The ids that a command lists. */
#define listed(box, ...) ids(box, levi_ok(box, "chats", "--json", __VA_ARGS__))
static const char *ids(struct sandbox *box, const char *output)
{
    AUTO_JSON cJSON *list = json_parse(output, NULL);
    cr_assert(cJSON_IsArray(list), "%s", output);
    AUTO_BUF struct buf all = {0};
    JSON_EACH (entry, list)
        buf_join(&all, " ", json_text(entry, "id"));
    return sandbox_format(box, "%s", buf_text(&all));
}

Test(local_chats, absent_folders_are_no_error_and_stay_absent)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    expect_same(levi_ok(box, "chats"), "");
    expect_same(listed(box, "word"), "");
    expect_ok(sandbox_shell(box, "test ! -e .claude -a ! -e .codex"));
}

Test(local_chats, lists_latest_first_with_title_program_folder_and_time)
{
    AUTO_BOX struct sandbox *box = with_both();
    const char *out = levi_ok(box, "chats");
    expect_contains(out, "codex   /src/parser  Run the tests.\n"
                         "one  2026-01-02 03:04  claude  /src/lexer  Why does the lexer fail?\n");
    expect_same(listed(box, "--limit", "1"), CODEX_ID);
    expect_failure(levi(box, "chats", "--limit", "many"), 2, "takes a number from 1");
}

Test(local_chats, prints_one_with_calls_folded_and_no_boilerplate)
{
    AUTO_BOX struct sandbox *box = with_both();
    struct program *program = levi(box, "chats", CODEX_ID);
    expect_same(strchr(expect_ok(program), '\n'), "\n\n## you\n\nRun the tests.\n\n"
                                                  "▸ exec  cmd: make check\n\n"
                                                  "## codex\n\nAll pass in the Straße.\n");
    expect_same(program->err, "");
    AUTO_JSON cJSON *chat = json_parse(levi_ok(box, "chats", "one", "--json"), NULL);
    expect_json(json_get(chat, "skipped"), "0");
    expect_json(
        json_get(chat, "messages"),
        "[{\"kind\":\"context\",\"text\":\"<system-reminder>Mind the gap.</system-reminder>\"},"
        "{\"kind\":\"user\",\"text\":\"Why does the lexer fail?\"},"
        "{\"kind\":\"call\",\"tool\":\"Read\",\"text\":\"file_path: token.c\"},"
        "{\"kind\":\"result\",\"text\":\"int zebra;\"},"
        "{\"kind\":\"assistant\",\"text\":\"The **café** has \\\"quotes\\\" in src/lex.c.\"}]");
}

Test(local_chats, searches_folded_words_in_messages_and_not_in_json)
{
    AUTO_BOX struct sandbox *box = with_both();
    const char *const claude[] = {"CAFÉ",  "\"quotes\"", "src/lex.c",
                                  "zebra", "fail lexer", "token.c"};
    for (size_t i = 0; i < COUNT(claude); i++)
        expect_same(listed(box, claude[i]), "one");
    expect_same(listed(box, "STRASSE"), CODEX_ID);
    const char *const nowhere[] = {"payload", "file_path", "cmd",        "u00e9",
                                   "nwhy",    "gap",       "zebra lexer"};
    for (size_t i = 0; i < COUNT(nowhere); i++)
        expect_same(listed(box, nowhere[i]), "");
    expect_contains(levi_ok(box, "chats", "passed"), "\n    3 passed\n");
}

Test(local_chats, any_text_finds_itself)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    struct dice dice = {8};
    for (int i = 0; i < 40; i++) {
        AUTO_FREE char *noise = dice_text(&dice, 6);
        const char *text = sandbox_format(box, "Word%s.", noise);
        AUTO_JSON cJSON *string = json_string(text);
        AUTO_FREE char *quoted = json_print(string);
        sandbox_write(box, CLAUDE_FILE("one"),
                      sandbox_format(box, CLAUDE("assistant", "%s"), quoted));
        expect_same(listed(box, text), "one");
    }
}

Test(local_chats, given_names_beat_first_words_and_can_be_searched)
{
    AUTO_BOX struct sandbox *box = with_both();
    sandbox_write(box, CLAUDE_FILE("one"),
                  CLAUDE_CHAT "{\"type\":\"custom-title\",\"customTitle\":\"Mine\"}\n"
                              "{\"type\":\"ai-title\",\"aiTitle\":\"Theirs\"}\n");
    sandbox_write(box, CLAUDE_FILE("two"),
                  CLAUDE_ASKS("<command-name>/clear</command-name>") CLAUDE_ASKS("Afresh"));
    sandbox_write(box, ".codex/session_index.jsonl",
                  "{\"id\":\"" CODEX_ID "\",\"thread_name\":\"Old\"}\n"
                  "{\"id\":\"" CODEX_ID "\",\"thread_name\":\"Newer\"}\n");
    const char *out = levi_ok(box, "chats");
    expect_contains(out, "/src/lexer  Mine\n");
    expect_contains(out, "/src/lexer  Afresh\n");
    expect_contains(out, "/src/parser  Newer\n");
    expect_same(listed(box, "mine"), "one");
    expect_same(listed(box, "newer"), CODEX_ID);
}

Test(local_chats, follows_the_variables_to_archives_and_subagents)
{
    AUTO_BOX struct sandbox *box = with_both();
    sandbox_write(box, "x/archived_sessions/old.jsonl",
                  "{\"id\":\"old\",\"timestamp\":\"2025\"}\n{\"record_type\":\"state\"}\n"
                  "{\"type\":\"message\",\"role\":\"user\",\"content\":[{\"text\":\"Early\"}]}\n");
    sandbox_write(box, "c/projects/p/one/subagents/agent-a.jsonl", CLAUDE_ASKS("Delegated"));
    sandbox_set(box, "CODEX_HOME", "x");
    sandbox_set(box, "CLAUDE_CONFIG_DIR", "c");
    expect_same(listed(box, ""), "old");
    expect_same(listed(box, "delegated"), "agent-a");
    expect_contains(levi_ok(box, "chats", "old", "--json"), "\"skipped\":0");
}

Test(local_chats, counts_unknown_huge_and_half_written_lines)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    AUTO_BUF struct buf file = {0};
    buf_put(&file, "{\"type\":\"novelty\"}\n[1]\n\r\n");
    buf_put(&file, CLAUDE("assistant", "[{\"type\":\"hologram\"}]"));
    buf_add(&file, "\0\0\xff\n", 4);
    buf_format(&file, CLAUDE_SAYS("%*s"), 17 << 20, "x");
    buf_put(&file, CLAUDE_ASKS("Bad \xff byte") "{\"type\":\"user\",\"mess");
    sandbox_write_bytes(box, CLAUDE_FILE("one"), file.data, file.length);
    struct program *program = levi(box, "chats", "one");
    expect_contains(expect_ok(program), "## you\n\nBad \xef\xbf\xbd byte\n");
    expect_same(program->err, "6 unknown or half-written lines skipped\n");
}

Test(local_chats, fifos_and_links_neither_hang_nor_repeat)
{
    AUTO_BOX struct sandbox *box = with_both();
    expect_ok(sandbox_shell(box, "mkfifo .codex/session_index.jsonl && cd .claude/projects/* && "
                                 "mkfifo fifo.jsonl && ln -s .. up && ln -s . here && "
                                 "ln -s self.jsonl self.jsonl && ln -s fifo.jsonl link.jsonl && "
                                 "mkdir folder.jsonl && : > empty.jsonl"));
    expect_same(listed(box, ""), CODEX_ID " one");
    expect_same(listed(box, "zebra"), "one");
}

Test(local_chats, known_keys_are_neither_shown_in_part_nor_searchable)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    expect_ok(levi_piped(box,
                         sandbox_format(box,
                                        "{type: provider, name: p, kind: compatible, "
                                        "base_url: '%s', key_env: OWN_KEY}",
                                        mock_url(box->mock)),
                         "import", "--trust", "-"));
    sandbox_set(box, "OWN_KEY", "hush-0123456789abcdef");
    sandbox_write(box, CLAUDE_FILE("one"),
                  sandbox_format(box, CLAUDE_ASKS("Use%*s"), 250, "hush-0123456789abcdef"));
    expect_contains(levi_ok(box, "chats"), "Use [key]\n");
    expect_lacks(levi_ok(box, "chats", "one", "--json"), "hush");
    expect_same(listed(box, "hush"), "");
}
