#include "tests/panels/desk.h"

#define WRITE_NOTE "{\"path\": \"note.txt\", \"content\": \"plums\\npears\\n\"}"

static struct hud *open_tab(struct sandbox *box, int columns, int rows)
{
    struct hud *hud = hud_start(box, columns, rows, "--persona", "ada");
    press(hud, "alt+9");
    expect_text(hud, "/ filter");
    return hud;
}

static void ask(struct sandbox *box, const char *persona, const char *message, const char *reply)
{
    mock_say(box->mock, reply);
    levi_ok(box, "ask", "-p", persona, message);
}

/* Titled "job 1." and so on, a day apart and the last just now. Every tenth failed. */
static void add_runs(struct sandbox *box, int count)
{
    sandbox_query(
        box, sandbox_format(
                 box,
                 "WITH n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < %d),"
                 " t(i, at) AS (SELECT i, (strftime('%%s') - (%d - i) * 86400 - 9) * 1000 FROM n)"
                 " INSERT INTO runs(owner, caller, persona, conversation, provider, model, status,"
                 " started, ended, input_tokens, title, microdollars)"
                 " SELECT 'gone', 'ask', 'ada', 0, 'local', 'qwen', iif(i %% 10, 'done', 'failed'),"
                 " at, at + 1500, 2100, 'job ' || i || '.', 250000 FROM t",
                 count, count));
}

static void add_spend(struct sandbox *box, const char *model, int microdollars, bool unpriced)
{
    sandbox_query(box,
                  sandbox_format(box,
                                 "INSERT INTO spend_days(day, persona, model, requests, tokens,"
                                 " microdollars, unpriced) SELECT date('now', 'localtime'), id,"
                                 " '%s', 1, 5000, %d, %d FROM documents WHERE name = 'ada'",
                                 model, microdollars, unpriced));
}

static void add_project(struct sandbox *box)
{
    sandbox_write(box, "orchard/README", "Fruit.\n");
    desk_import(box, sandbox_format(box,
                                    "{type: project, name: orchard, kind: local, persona: ada,"
                                    " path: %s/orchard}",
                                    box->home));
}

Test(runs_tab, it_says_whom_a_run_was_for_and_filters_by_kind)
{
    AUTO_BOX struct sandbox *box = desk_open();
    desk_import(box, "{type: app, name: shop}");
    add_runs(box, 4);
    sandbox_query(box, "UPDATE runs SET caller = 'serve', app = (SELECT id FROM documents"
                       " WHERE name = 'shop') WHERE id = 1");
    sandbox_query(box, "UPDATE runs SET caller = 'automation:nightly', model = NULL WHERE id = 2");
    sandbox_query(box, "UPDATE runs SET caller = 'watch:slow' WHERE id = 3");
    AUTO_HUD struct hud *hud = open_tab(box, 80, 24);
    for (const char *const *name = WORDS("shop", "nightly", "slow"); *name; name++)
        expect_text(hud, *name);
    press(hud, "/");
    type(hud, "firing");
    expect_text(hud, "1 run ");
    press(hud, "enter enter");
    expect_text(hud, "for automation nightly");
    expect_contains(levi_ok(box, "runs", "--kind", "served"), "[app shop] job 1.");
    expect_contains(levi_ok(box, "runs", "--search", "watch slow"), "job 3.");
}

Test(runs_tab, rare_runs_are_found_among_many_personas)
{
    AUTO_BOX struct sandbox *box = desk_open();
    add_project(box);
    add_runs(box, 9000);
    sandbox_query(box, "UPDATE runs SET persona = 'p' || (id % 1200)");
    sandbox_query(box, "UPDATE runs SET project = (SELECT id FROM documents WHERE name = 'orchard')"
                       " WHERE id IN (7, 3001, 3002, 8999)");
    const char *listed = levi_ok(box, "runs", "--project", "orchard");
    expect_order(listed, "job 8999.", "job 3002.");
    expect_order(listed, "job 3001.", "job 7.");
    AUTO_HUD struct hud *hud = desk_hud(box);
    press(hud, "alt+8");
    expect_text(hud, "done · job 3001.");
    press(hud, "w");
    expect_text(hud, "4 runs in orchard");
    press(hud, "f");
    type(hud, "persona:p602");
    expect_text(hud, "▸ persona:p602");
    press(hud, "enter");
    expect_text(hud, "1 run in orchard");
    press(hud, "esc esc");
    expect_no_text(hud, "in orchard");
}

Test(runs_tab, columns_give_way_as_the_screen_narrows)
{
    AUTO_BOX struct sandbox *box = desk_open();
    add_runs(box, 1);
    AUTO_HUD struct hud *hud = open_tab(box, 160, 40);
    for (const char *const *cell = WORDS("✓ done", "turn", "qwen", "1.5s", "2.1k", "$0.25"); *cell;
         cell++)
        expect_text(hud, *cell);
    resize(hud, 100, 24);
    expect_no_text(hud, "kind");
    expect_text(hud, "qwen");
    expect_no_text(hud, "tokens");
    resize(hud, 60, 16);
    expect_no_text(hud, "qwen");
    expect_text(hud, "✓");
    expect_text(hud, "job 1.");
    expect_text(hud, "$0.25");
}

Test(runs_tab, it_pages_and_filters_a_long_record)
{
    AUTO_BOX struct sandbox *box = desk_open();
    add_runs(box, 5000);
    AUTO_HUD struct hud *hud = open_tab(box, 120, 30);
    expect_text(hud, "100+ runs");
    press(hud, "G");
    expect_text(hud, "job 1.");
    expect_text(hud, "5000 runs");
    submit(hud, "/failed 499");
    expect_text(hud, "1 run ");
    expect_text(hud, "job 4990.");
    press(hud, "esc");
    expect_text(hud, "job 5000.");
    type(hud, "/status:odd");
    expect_text(hud, "\"odd\" is not a status");
    press(hud, "ctrl+u");
    type(hud, "it's 100%");
    expect_text(hud, "No run matches.");
    press(hud, "esc");
    expect_text(hud, "job 5000.");
    press(hud, "f");
    submit(hud, "status:failed");
    expect_text(hud, "/ status:failed");
    expect_no_text(hud, "job 4999.");
}

Test(runs_tab, the_cursor_keeps_its_run_as_others_arrive)
{
    AUTO_BOX struct sandbox *box = desk_open();
    add_runs(box, 300);
    AUTO_HUD struct hud *hud = open_tab(box, 120, 30);
    press(hud, "G k");
    expect_text(hud, "300 runs");
    ask(box, "bob", "Newer", "Yes.");
    expect_text(hud, "301 runs");
    press(hud, "enter");
    expect_text(hud, "Run 2 ");
}

Test(runs_tab, a_run_of_another_process_is_followed_live)
{
    AUTO_BOX struct sandbox *box = desk_open();
    AUTO_HUD struct hud *hud = open_tab(box, 120, 30);
    expect_text(hud, "Every turn, trial and coding run");
    int chat = mock_say_paused(box->mock, "An old pond.", "\nA frog leaps.");
    struct program *asking = levi_start(box, NULL, "ask", "-p", "bob", "A haiku");
    expect_text(hud, "● running");
    press(hud, "ctrl+c");
    expect_text(hud, "started elsewhere");
    press(hud, "enter");
    expect_text(hud, "→ request");
    mock_release(box->mock, chat);
    expect_ok(asking);
    expect_text(hud, "│ A frog leaps.");
    expect_text(hud, "✓ done");
    press(hud, "g enter");
    expect_text(hud, "│ Answer in prose.");
    press(hud, "h");
    expect_no_text(hud, "Answer in prose.");
}

Test(runs_tab, it_cancels_a_run_of_this_hud)
{
    AUTO_BOX struct sandbox *box = desk_open();
    AUTO_HUD struct hud *hud = desk_hud(box);
    int chat = mock_say_paused(box->mock, "An old pond.", " A frog leaps.");
    submit(hud, "A haiku");
    expect_text(hud, "An old pond.");
    /* The composer's own cancel would not reach it now. */
    press(hud, "ctrl+n alt+9");
    expect_text(hud, "● running");
    press(hud, "ctrl+c");
    expect_abandoned(box->mock, chat);
    expect_text(hud, "○ cancelled");
    press(hud, "c");
    expect_text(hud, "An old pond.");
}

Test(runs_tab, a_killed_run_shows_as_interrupted_and_resumes)
{
    AUTO_BOX struct sandbox *box = desk_open();
    AUTO_HUD struct hud *hud = open_tab(box, 120, 30);
    mock_say_paused(box->mock, "An old", " pond.");
    struct program *asking = levi_start(box, NULL, "ask", "-p", "bob", "A haiku");
    expect_output(asking, "An old");
    expect_text(hud, "● running");
    program_signal(asking, SIGKILL);
    expect_text(hud, "! interrupted");
    mock_say(box->mock, "A frog leaps.");
    press(hud, "R");
    expect_text(hud, "✓ done");
    press(hud, "R");
    expect_text(hud, "Not resumed");
}

Test(runs_tab, a_coding_run_shows_holds_and_diffs_and_is_undone)
{
    AUTO_BOX struct sandbox *box = desk_open();
    add_project(box);
    mock_call(box->mock, "write_file", WRITE_NOTE);
    mock_say(box->mock, "Noted.");
    levi_ok(box, "run", "orchard", "List fruit", "--yes");
    AUTO_HUD struct hud *hud = open_tab(box, 120, 36);
    expect_text(hud, "orchard: List fruit");
    press(hud, "enter");
    expect_text(hud, "yes, by --yes");
    expect_text(hud, "1 file changed +2 −0");
    expect_order(hud_screen(hud), "! hold", "◆ file");
    press(hud, "d");
    expect_text(hud, "│ + pears");
    press(hud, "d g } } enter");
    expect_text(hud, "│ pears");
    press(hud, "Z");
    expect_text(hud, "Undo of run");
    cr_assert_null(sandbox_read(box, "orchard/note.txt"));
    press(hud, "esc");
    expect_text(hud, "1 undone");
}

Test(runs_tab, undoing_a_run_that_others_built_on_asks_first)
{
    AUTO_BOX struct sandbox *box = desk_open();
    add_project(box);
    mock_call(box->mock, "write_file", WRITE_NOTE);
    mock_say(box->mock, "Noted.");
    levi_ok(box, "run", "orchard", "List fruit", "--yes");
    mock_say(box->mock, "Nothing to do.");
    levi_ok(box, "run", "orchard", "Rest");
    AUTO_HUD struct hud *hud = open_tab(box, 120, 36);
    press(hud, "j Z");
    expect_text(hud, "Undo an earlier run?");
    cr_assert_not_null(sandbox_read(box, "orchard/note.txt"));
    press(hud, "y");
    expect_text(hud, "✓ removed  note.txt");
}

Test(runs_tab, purged_text_leaves_an_open_timeline)
{
    AUTO_BOX struct sandbox *box = desk_open();
    levi_ok(box, "call", "acquire", "{\"key\": \"door\", \"text\": \"The code is plum-4711.\"}");
    AUTO_HUD struct hud *hud = open_tab(box, 120, 30);
    press(hud, "enter enter");
    expect_text(hud, "│ text: The code is plum-4711.");
    levi_ok(box, "call", "--yes", "purge-memory", "{\"key\": \"door\"}");
    expect_no_text(hud, "plum-4711");
}

Test(runs_tab, outside_text_stays_text)
{
    AUTO_BOX struct sandbox *box = desk_open();
    ask(box, "ada", "Hi \033]0;owned\a", "Red \033[41m%s%n\n**plain**");
    sandbox_query(box,
                  "INSERT INTO holds(id, run, owner, time, tool, shown) VALUES(1, 1, '', 0, '',"
                  " json_object('detail', '@@ ' || char(10, 10) || '@' || char(10) || 'end',"
                  " 'diff', '@@ line 1' || char(10) || '+real' || char(10)))");
    sandbox_query(box, "INSERT INTO events VALUES(NULL, 1, 0, 'hold', '{\"hold\": 1}')");
    AUTO_HUD struct hud *hud = open_tab(box, 120, 30);
    press(hud, "enter j enter");
    expect_text(hud, "│ **plain**");
    expect_text(hud, "│ end");
    expect_text(hud, "│ + real");
    cr_assert_eq(hud_count(hud, "\033]0;owned") + hud_count(hud, "\033[41m%s"), 0);
}

Test(runs_tab, batches_of_output_are_one_step_of_a_long_run)
{
    AUTO_BOX struct sandbox *box = desk_open();
    add_runs(box, 1);
    sandbox_query(box, "WITH n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 10000)"
                       " INSERT INTO events SELECT NULL, 1, 0, iif(i < 9998, 'call', 'output'),"
                       " json_object('tool', 'step' || i, 'text', '<' || i || '>') FROM n");
    AUTO_HUD struct hud *hud = open_tab(box, 80, 24);
    press(hud, "enter");
    expect_text(hud, "step1 ");
    press(hud, "G");
    expect_text(hud, "│ <9998><9999><10000>");
    expect_text(hud, "step9997");
}

Test(runs_tab, pruning_asks_first_and_keeps_the_recent)
{
    AUTO_BOX struct sandbox *box = desk_open();
    add_runs(box, 1000);
    AUTO_HUD struct hud *hud = open_tab(box, 100, 30);
    press(hud, "X ctrl+u");
    submit(hud, "soon");
    expect_text(hud, "whole number of days");
    press(hud, "esc");
    expect_no_text(hud, "Prune old runs");
    press(hud, "X enter");
    expect_text(hud, "Delete 970 runs?");
    press(hud, "n");
    expect_no_text(hud, "Delete 970 runs?");
    press(hud, "X enter");
    choose(hud, "y", "Delete them");
    expect_text(hud, "Pruned 970 runs");
    expect_text(hud, " 30 runs");
    expect_rows(box, "SELECT count(*), min(id) FROM runs", "30|971");
}

Test(runs_tab, a_prune_keeps_a_run_that_is_no_longer_old)
{
    AUTO_BOX struct sandbox *box = desk_open();
    add_runs(box, 32);
    AUTO_HUD struct hud *hud = open_tab(box, 100, 30);
    press(hud, "X enter");
    expect_text(hud, "Delete 2 runs?");
    sandbox_query(box, "UPDATE runs SET ended = strftime('%s') * 1000 WHERE id = 1");
    choose(hud, "y", "Delete them");
    expect_text(hud, "Pruned");
    expect_rows(box, "SELECT id FROM runs WHERE id < 3", "1");
}

Test(runs_tab, spend_is_shown_from_a_store_that_cannot_be_written)
{
    AUTO_BOX struct sandbox *box = desk_open();
    add_spend(box, "homely", 0, true);
    AUTO_HUD struct hud *hud = desk_hud(box);
    sandbox_query(box, "PRAGMA user_version=999");
    type(hud, "unsent");
    expect_wrapped(hud, "only in memory");
    press(hud, "alt+9");
    expect_text(hud, "today 5.0k tok");
}

Test(runs_tab, spend_is_drawn_in_tokens_until_something_has_a_price)
{
    AUTO_BOX struct sandbox *box = desk_open();
    add_spend(box, "homely", 0, true);
    AUTO_HUD struct hud *hud = open_tab(box, 80, 24);
    expect_text(hud, "█ today 5.0k tok");
    press(hud, "s");
    expect_text(hud, "bars show tokens");
    expect_text(hud, "█   unknown");
    add_spend(box, "costly", 1500000, false);
    ask(box, "bob", "Hello", "Hello.");
    expect_text(hud, "bars show cost");
    expect_text(hud, "$1.50 + unknown");
    expect_wrapped(hud, "homely ? unknown 5.0k");
    press(hud, "v");
    expect_text(hud, "bars show tokens");
}

Test(runs_tab, spend_needs_neither_blocks_nor_colour)
{
    AUTO_BOX struct sandbox *box = desk_open();
    add_spend(box, "costly", 1500000, false);
    sandbox_set(box, "NO_COLOR", "1");
    sandbox_set(box, "TERM", "linux");
    AUTO_HUD struct hud *hud = open_tab(box, 80, 24);
    press(hud, "s");
    expect_text(hud, "###     $1.50");
    expect_text(hud, ".....# today");
}

Test(runs_tab, a_very_long_reply_is_shown_to_its_end)
{
    AUTO_BOX struct sandbox *box = desk_open();
    AUTO_BUF struct buf reply = {0};
    buf_put(&reply, "The opening.\n");
    while (reply.length < 400000)
        buf_put(&reply, "More of the \"middle\".\n");
    buf_put(&reply, "The close.");
    mock_say(box->mock, reply.data);
    levi_ok(box, "ask", "Go on");
    AUTO_HUD struct hud *hud = open_tab(box, 100, 24);
    press(hud, "enter");
    expect_text(hud, "out: The opening.");
    expect_text(hud, "More of the \"middle\".");
    press(hud, "end");
    expect_text(hud, "The close.");
    resize(hud, 80, 24);
    expect_text(hud, "The close.");
}
