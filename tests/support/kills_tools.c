/* Killing what agents' tools do: memory, files and their undo, configuration, and moving house. */
#include "tests/support/kills_work.h"

enum { LINES = 4000 };

static const char *keyed(struct attempt *attempt, const char *more)
{
    return sandbox_format(attempt->box, "{\"key\": \"%s\"%s}", stamp(attempt), more);
}

static struct program *start_acquiring(struct attempt *attempt)
{
    struct sandbox *box = attempt->box;
    const char *text =
        sandbox_format(box, ", \"text\": \"private-%s %0*d\"", stamp(attempt), PADDING, 0);
    return levi_start(box, NULL, "call", "--persona", "guide", "acquire", keyed(attempt, text));
}

static bool is_remembered(struct attempt *attempt)
{
    const char *whole =
        ask_store(attempt->box, "SELECT length(text) > %d FROM memories WHERE key = '%s'", PADDING,
                  stamp(attempt));
    expect_same(whole, *whole ? "1" : "");
    return *whole;
}

enum fate kills_acquire(struct attempt *attempt)
{
    struct program *program = start_acquiring(attempt);
    kill_program(attempt, program);
    return kills_fate(is_remembered(attempt), *program->out);
}

/* The record and its copies go together, and a second purge finishes what the first left. */
enum fate kills_purge(struct attempt *attempt)
{
    struct sandbox *box = attempt->box;
    const char *const *words =
        WORDS("call", "--persona", "guide", "--yes", "purge-memory", keyed(attempt, ""));
    expect_ok(start_acquiring(attempt));
    struct program *purge = program_start(box, NULL, box->levi, words);
    kill_program(attempt, purge);
    bool purged = !is_remembered(attempt);
    expect_same(ask_store(box,
                          "SELECT (SELECT count(*) FROM tombstones), count(*) > 0 FROM events"
                          " WHERE instr(data, 'private-%s')",
                          stamp(attempt)),
                sandbox_format(box, "%d|%d", attempt->number + purged, !purged));
    if (!*purge->out)
        program_wait(program_start(box, NULL, box->levi, words));
    expect_same(shell_ok(box, "cat $LEVI_HOME/levi.db* | grep -ac private-stamp; true"), "0\n");
    return kills_fate(purged, *purge->out);
}

static const char *long_file(struct sandbox *box, const char *first, const char *last)
{
    AUTO_BUF struct buf text = {0};
    for (int i = 0; i < LINES; i++)
        buf_format(&text, "line %d\n", i);
    return sandbox_format(box, "%s\n%s%s\n", first, text.data, last);
}

/* A run that edits p/a, and then makes p/new/b. */
static struct program *start_run(struct attempt *attempt, struct mock *mock)
{
    struct sandbox *box = attempt->box;
    sandbox_write(box, "p/a", long_file(box, "old", "end"));
    if (!attempt->number)
        trust(box, "{type: project, name: p, path: ~/p}");
    mock_call(mock, "edit_file", "{\"path\":\"a\",\"old_string\":\"old\",\"new_string\":\"new\"}",
              "write_file", "{\"path\":\"new/b\",\"content\":\"made\"}");
    mock_say(mock, "Done.");
    sandbox_set(box, "OPENAI_BASE_URL", mock_url(mock));
    struct program *run =
        levi_start(box, NULL, "run", "p", stamp(attempt), "--yes", "--model", "m");
    sandbox_set(box, "OPENAI_BASE_URL", mock_url(box->mock));
    return run;
}

static const char *run_of(struct attempt *attempt)
{
    return ask_store(attempt->box, "SELECT id FROM runs WHERE title = '%s'", stamp(attempt));
}

/* The file is whole either way, and an undo then leaves nothing of the run, not even a spare file.
 */
static bool is_edited_until_undone(struct attempt *attempt, const char *last)
{
    struct sandbox *box = attempt->box;
    bool edited = text_same(sandbox_read(box, "p/a"), long_file(box, "new", last));
    cr_assert(edited || text_same(sandbox_read(box, "p/a"), long_file(box, "old", last)));
    if (*run_of(attempt))
        levi_ok(box, "runs", run_of(attempt), "--undo");
    cr_assert(text_same(sandbox_read(box, "p/a"), long_file(box, "old", last)));
    expect_same(shell_ok(box, "ls -A p"), "a\n");
    return edited;
}

enum fate kills_write(struct attempt *attempt)
{
    AUTO_MOCK struct mock *mock = mock_start();
    kill_program(attempt, start_run(attempt, mock));
    const char *made = sandbox_read(attempt->box, "p/new/b");
    expect_same(made ? made : "made", "made");
    return kills_fate(is_edited_until_undone(attempt, "end"), mock_chats(mock) > 1);
}

enum fate kills_undo(struct attempt *attempt)
{
    struct sandbox *box = attempt->box;
    AUTO_MOCK struct mock *mock = mock_start();
    expect_ok(start_run(attempt, mock));
    sandbox_write(box, "p/a", long_file(box, "new", "mine"));
    struct program *undo = levi_start(box, NULL, "runs", run_of(attempt), "--undo");
    kill_program(attempt, undo);
    return kills_fate(!is_edited_until_undone(attempt, "mine"), *undo->out);
}

enum fate kills_config_save(struct attempt *attempt)
{
    struct sandbox *box = attempt->box;
    if (!attempt->number)
        trust(box, "{type: persona, name: boss, toolbanks: [config]}");
    const char *prompt = sandbox_format(box, "%s %0*d", stamp(attempt), PADDING, 0);
    struct program *save = levi_start(
        box, NULL, "call", "--as", "boss", "--yes", "config_save_agent",
        sandbox_format(box, "{\"yaml\": \"{name: %s, prompt: %s}\"}", stamp(attempt), prompt));
    kill_program(attempt, save);
    const char *stored =
        ask_store(box, "SELECT json_extract(body, '$.prompt') FROM " LATEST " WHERE name = '%s'",
                  stamp(attempt));
    expect_same(stored, *stored ? prompt : "");
    return kills_fate(*stored, *save->out);
}

/* Whichever home is then in use has everything, and can be written. */
enum fate kills_rehome(struct attempt *attempt)
{
    struct sandbox *box = attempt->box;
    const char *old = box->levi_home;
    if (!attempt->number)
        shell_ok(box, "mkdir -p $LEVI_HOME/projects/p; echo kept >$LEVI_HOME/projects/p/file");
    save_prompt(box, "ada", stamp(attempt));
    attempt->new_home = sandbox_format(box, "%s/%s", box->root, stamp(attempt));
    struct program *move = levi_start(box, NULL, "call", "--yes", "world.rehome",
                                      sandbox_format(box, "{\"to\": \"%s\"}", attempt->new_home));
    kill_program(attempt, move);
    expect_contains(saved_prompt(box, "ada"), stamp(attempt));
    expect_same(shell_ok(box, "cat $LEVI_HOME/projects/p/file"), "kept\n");
    save_prompt(box, "ada", "Written.");
    shell_ok(box, "test ! -e %s/shared || : >$LEVI_HOME/shared", old);
    return kills_fate(box->levi_home != old, *move->out);
}
