/* Killing edits, saves and replies; and the table of every kind of work. */
#include "tests/support/kills_work.h"

enum { CROWD = 24 };

const char *stamp(const struct attempt *attempt)
{
    return sandbox_format(attempt->box, "stamp%02d", attempt->number);
}

/* Personas that all use the map `house`, large enough that saving them takes many writes. */
static const char *write_crowd(struct sandbox *box, const char *word)
{
    AUTO_BUF struct buf yaml = {0};
    buf_put(&yaml, "{type: map, name: house}\n");
    for (int i = 0; i < CROWD; i++)
        buf_format(&yaml, "---\n{type: persona, name: p%d, maps: [house], prompt: %s %0*d}\n", i,
                   word, PADDING, 0);
    return sandbox_write(box, "crowd.yaml", yaml.data);
}

static bool whole_crowd_has(struct sandbox *box, const char *word)
{
    long count = strtol(ask_store(box,
                                  "SELECT count(*) FROM " LATEST
                                  " WHERE name GLOB 'p[0-9]*' AND instr(body, '%s')",
                                  word),
                        NULL, 10);
    if (count && count != CROWD)
        check_fail("a save is half done: %ld of %d personas have %s", count, CROWD, word);
    return count;
}

static enum fate first_start(struct attempt *attempt)
{
    struct sandbox *box = attempt->box;
    shell_ok(box, "rm -rf $LEVI_HOME/levi.db* $LEVI_HOME/run");
    struct program *list = levi_start(box, NULL, "list", "personas");
    kill_program(attempt, list);
    expect_rows(box, "SELECT count(*), count(*) FROM seeds",
                ask_store(box, "SELECT count(*), (SELECT count(*) FROM revisions) FROM documents"));
    /* Starters that are older than the start that followed were put there by the killed one. */
    return kills_fate(
        *ask_store(box, "SELECT 1 FROM revisions WHERE time <= %lld", (long long)attempt->ended_at),
        *list->out);
}

static enum fate import(struct attempt *attempt)
{
    struct sandbox *box = attempt->box;
    struct program *program =
        levi_start(box, NULL, "import", "--replace", write_crowd(box, stamp(attempt)));
    kill_program(attempt, program);
    return kills_fate(whole_crowd_has(box, stamp(attempt)), *program->out);
}

static enum fate restore(struct attempt *attempt)
{
    struct sandbox *box = attempt->box;
    shell_ok(box, "export LEVI_HOME=other; levi import --replace %s && levi backup other.db",
             write_crowd(box, stamp(attempt)));
    struct program *program = levi_start(box, NULL, "restore", "other.db");
    kill_program(attempt, program);
    return kills_fate(whole_crowd_has(box, stamp(attempt)), *program->out);
}

static const char *name_of_house(struct attempt *attempt)
{
    if (!attempt->number)
        levi_ok(attempt->box, "import", write_crowd(attempt->box, "Hello"));
    return sandbox_query(attempt->box, "SELECT name FROM documents WHERE type = 'map'"
                                       " AND id NOT IN (SELECT document FROM seeds)");
}

/* The map and all of its users have the new name and the draft is gone, or else the reverse. */
static bool is_renamed(struct attempt *attempt)
{
    struct sandbox *box = attempt->box;
    bool renamed = whole_crowd_has(box, stamp(attempt));
    expect_same(ask_store(box,
                          "SELECT (SELECT count(*) FROM documents WHERE name = '%s'), count(*)"
                          " FROM journal WHERE key LIKE 'draft/%%' AND instr(data, '%s')",
                          stamp(attempt), stamp(attempt)),
                renamed ? "1|0" : "0|1");
    return renamed;
}

static enum fate called_rename(struct attempt *attempt)
{
    struct sandbox *box = attempt->box;
    const char *house = name_of_house(attempt);
    levi_ok(box, "call", "--map", house, "set_map_meta",
            sandbox_format(box, "{\"name\": \"%s\"}", stamp(attempt)));
    struct program *save = levi_start(box, NULL, "call", "--map", house, "--yes", "save_map");
    kill_program(attempt, save);
    return kills_fate(is_renamed(attempt), *save->out);
}

static enum fate hud_rename(struct attempt *attempt)
{
    struct sandbox *box = attempt->box;
    const char *house = name_of_house(attempt);
    AUTO_HUD struct hud *hud = hud_start(box, 140, 44, "--map", house);
    type(hud, sandbox_format(box, "/set_map_meta {\"name\": \"%s\"}\r", stamp(attempt)));
    expect_rows(box,
                sandbox_format(box,
                               "SELECT key LIKE 'draft/%%' FROM journal WHERE instr(data, '%s')",
                               stamp(attempt)),
                "1");
    press(hud, "ctrl+s");
    kill_hud(attempt, hud);
    return kills_fate(is_renamed(attempt), strstr(hud_screen(hud), "Saved map"));
}

static const char *drafted_prompt(struct sandbox *box)
{
    return sandbox_query(box, "SELECT json_extract(data, '$.body.prompt') FROM journal"
                              " WHERE key LIKE 'draft/%'");
}

static enum fate called_edit(struct attempt *attempt)
{
    struct sandbox *box = attempt->box;
    const char *before = attempt->number ? drafted_prompt(box) : "";
    const char *prompt = sandbox_format(box, "%s %0*d", stamp(attempt), CROWD * PADDING / 2, 0);
    if (!attempt->number)
        save_prompt(box, "ada", "Hello");
    struct program *edit =
        levi_start(box, NULL, "call", "--persona", "ada", "set_persona_field",
                   sandbox_format(box, "{\"field\": \"prompt\", \"value\": \"%s\"}", prompt));
    kill_program(attempt, edit);
    bool stored = text_same(drafted_prompt(box), prompt);
    expect_same(drafted_prompt(box), stored ? prompt : before);
    expect_same(saved_prompt(box, "ada"), "Hello\n");
    return kills_fate(stored, *edit->out);
}

/* Each HUD takes up the draft of the last, so nothing that was once journalled may be lost. */
static enum fate hud_typing(struct attempt *attempt)
{
    struct sandbox *box = attempt->box;
    if (!attempt->number)
        save_prompt(box, "ada", "Hello");
    const char *before = drafted_prompt(box);
    const char *whole = sandbox_format(box, "%s %s", *before ? before : "Hello", stamp(attempt));
    AUTO_HUD struct hud *hud = hud_on(box, "ada");
    press(hud, "f2 e ctrl+end space");
    type(hud, stamp(attempt));
    kill_hud(attempt, hud);
    const char *after = drafted_prompt(box);
    if (!text_starts(after, before) || !text_starts(whole, after))
        check_fail("the draft went from \"%s\" to \"%s\"", before, after);
    expect_same(saved_prompt(box, "ada"), "Hello\n");
    return kills_fate(!text_same(after, before), false);
}

const char *long_reply(struct attempt *attempt)
{
    struct buf text = {0};
    for (int i = 0; i < 1000; i++)
        buf_format(&text, "%s-%d ", stamp(attempt), i);
    buf_put(&text, "fin");
    VEC_PUSH(attempt->box->strings, buf_take(&text));
    return VEC_LAST(attempt->box->strings);
}

size_t stored_of(struct attempt *attempt, const char *reply)
{
    struct sandbox *box = attempt->box;
    const char *id =
        ask_store(box, "SELECT id FROM conversations WHERE title = '%s'", stamp(attempt));
    const char *said = *id ? levi_ok(box, "export", "conversation", id, "--as", "markdown") : "";
    const char *start = strstr(said, sandbox_format(box, "%s-0 ", stamp(attempt)));
    size_t length = start ? strcspn(start, "\n") : 0;
    if (start && strncmp(start, reply, length) != 0)
        check_fail("the store holds a reply that was never sent:\n%s", start);
    return length;
}

static enum fate asked_reply(struct attempt *attempt)
{
    struct sandbox *box = attempt->box;
    const char *reply = long_reply(attempt);
    AUTO_MOCK struct mock *mock = mock_start();
    sandbox_set(box, "OPENAI_BASE_URL", mock_url(mock));
    mock_say(mock, reply);
    bool done = kill_program(attempt, levi_start(box, NULL, "ask", "--model", "m", stamp(attempt)));
    sandbox_set(box, "OPENAI_BASE_URL", mock_url(box->mock));
    return kills_fate(stored_of(attempt, reply) == strlen(reply), done);
}

static enum fate hud_reply(struct attempt *attempt)
{
    struct sandbox *box = attempt->box;
    const char *reply = long_reply(attempt);
    int chat = mock_say_paused(box->mock, reply, " never sent");
    AUTO_HUD struct hud *hud = hud_on(box, "scribe");
    type(hud, sandbox_format(box, "%s\r", stamp(attempt)));
    mock_chat(box->mock, chat);
    kill_hud(attempt, hud);
    /* The question was sent, so it had been stored. */
    expect_same(ask_store(box, "SELECT count(*) FROM words WHERE text = '%s'", stamp(attempt)),
                "1");
    sandbox_query(box, "DELETE FROM journal");
    return kills_fate(stored_of(attempt, reply), false);
}

/* Until the message is stored whole, the journal has it as unsent text. */
static enum fate hud_large_message(struct attempt *attempt)
{
    struct sandbox *box = attempt->box;
    const char *text = sandbox_format(box, "%s %0*d", stamp(attempt), LARGE_PADDING, 0);
    const char *unsent = sandbox_format(
        box, "SELECT count(*) FROM journal WHERE length(data ->> '$') = %zu", strlen(text));
    AUTO_MOCK struct mock *mock = mock_start();
    mock_say_paused(mock, "Reading", " never sent");
    sandbox_set(box, "OPENAI_BASE_URL", mock_url(mock));
    AUTO_HUD struct hud *hud = hud_on(box, "scribe");
    sandbox_set(box, "OPENAI_BASE_URL", mock_url(box->mock));
    paste(hud, text);
    expect_rows(box, unsent, "1");
    press(hud, "enter");
    kill_hud(attempt, hud);
    const char *length = ask_store(box,
                                   "SELECT length(body ->> '$.parts[0].text') FROM messages"
                                   " WHERE instr(body, '%s')",
                                   stamp(attempt));
    if (*length)
        expect_same(length, sandbox_format(box, "%zu", strlen(text)));
    else
        expect_same(sandbox_query(box, unsent), "1");
    sandbox_query(box, "DELETE FROM journal");
    return kills_fate(*length, false);
}

const struct work works[] = {
    {"a first start", first_start, 10000},
    {"an import", import, 15000},
    {"an edit by levi call", called_edit, 10000},
    {"a rename by levi call", called_rename, 10000},
    {"typing in the HUD", hud_typing, 200000},
    {"a rename in the HUD", hud_rename, 5000},
    {"a reply to levi ask", asked_reply, 30000},
    {"a reply in the HUD", hud_reply, 250000},
    {"a large message", hud_large_message, 20000},
    {"a restore", restore, 30000},
    {"an acquire", kills_acquire, 10000},
    {"a purge", kills_purge, 15000},
    {"a coding run's write", kills_write, 30000},
    {"an undo", kills_undo, 15000},
    {"a config tool's save", kills_config_save, 15000},
    {"world.rehome", kills_rehome, 30000},
    {"a write to /db", kills_db_write, 5000},
    {"a served turn", kills_served_turn, 30000},
    {"a large served turn", kills_large_turn, 80000},
    {"a long served call", kills_long_call, 40000},
    {"a firing", kills_firing, 10000},
    {"a stored hold's answer", kills_hold_answer, 10000},
    {"making a key", kills_key_making, 10000},
    {"revoking keys", kills_key_revoking, 10000},
    {0},
};
