#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tests/panels/talk.h"

#define WRITE(path) "write_file", "{\"path\": \"" path "\", \"content\": \"new\\n\"}"

static struct sandbox *with_project(const char *fields)
{
    struct sandbox *box = desk_open();
    sandbox_write(box, "app/AGENTS.md", "Indent with tabs.\n");
    desk_import(box, sandbox_format(box,
                                    "{type: project, name: app, kind: local, path: \"%s/app\", "
                                    "memory: Ship on Fridays., %s}",
                                    box->home, fields));
    return box;
}

static struct hud *open_tab(struct sandbox *box)
{
    struct hud *hud = desk_hud(box);
    press(hud, "alt+8");
    return hud;
}

#define IN_THE_TAB(fields)                                                                         \
    AUTO_BOX struct sandbox *box = with_project(fields);                                           \
    AUTO_HUD struct hud *hud = open_tab(box)

static void start(struct hud *hud, const char *message)
{
    press(hud, "s");
    expect_text(hud, "What should");
    submit(hud, message);
}

static void answer(struct hud *hud, const char *key)
{
    expect_text(hud, "Interlock");
    press(hud, "ctrl+g");
    expect_question(hud);
    press(hud, key);
}

static int start_stalled(struct sandbox *box, struct hud *hud)
{
    int chat = mock_say_paused(box->mock, "Thinking aloud", " and done.");
    start(hud, "Think.");
    mock_chat(box->mock, chat);
    return chat;
}

Test(projects_tab, a_folder_is_completed_registered_and_must_be_saved)
{
    AUTO_BOX struct sandbox *box = desk_open();
    sandbox_write(box, "src/alpha/AGENTS.md", "Hello.");
    sandbox_write(box, "src/alps/a", "");
    sandbox_write(box, "src/alphabet", "");
    AUTO_HUD struct hud *hud = open_tab(box);
    press(hud, "n f");
    submit(hud, "~/src/al");
    expect_text(hud, "No such file");
    press(hud, "tab");
    expect_text(hud, "alps/");
    expect_no_text(hud, "alphabet");
    press(hud, "h tab enter enter");
    expect_text(hud, "alpha ●");
    press(hud, "s");
    expect_text(hud, "A run reads the project as saved; Ctrl+S saves it");
    press(hud, "m");
    type(hud, "Be brief.");
    press(hud, "esc ctrl+s");
    expect_text(hud, "/src/alpha · has AGENTS.md");
    cr_assert(strstr(saved(box, "project", "alpha"), "memory: Be brief."));
}

Test(projects_tab, the_working_folder_and_a_sandbox_take_few_keys)
{
    AUTO_BOX struct sandbox *box = desk_open();
    sandbox_write(box, "my app/a", "");
    AUTO_HUD struct hud *hud = hud_ready(shell_on_tty(box, 140, 44, "cd 'my app' && exec levi"));
    press(hud, "alt+8 n enter enter ctrl+s");
    expect_revision(box, "my-app", 1);
    cr_assert(strstr(saved(box, "project", "my-app"), "/my app"));
    press(hud, "n f");
    submit(hud, "~");
    expect_wrapped(hud, "your whole home folder");
    press(hud, "esc");
    press(hud, "n s");
    submit(hud, "play");
    press(hud, "ctrl+s");
    expect_revision(box, "play", 1);
    cr_assert(!strstr(saved(box, "project", "play"), "path"));
}

Test(projects_tab, a_run_holds_writes_and_is_undone_by_one_key)
{
    IN_THE_TAB("");
    mock_call(box->mock, WRITE("a.txt"));
    mock_say(box->mock, "Written.");
    press(hud, "s");
    type(hud, "Write");
    press(hud, "ctrl+j");
    submit(hud, "a file.");
    answer(hud, "y");
    expect_text(hud, "app: done. Changed 1 file");
    const struct mock_request *first = mock_chat(box->mock, 1);
    expect_same(mock_user_text(first), "Write\na file.");
    expect_order(mock_system(first), "Ship on Fridays.", "Indent with tabs.");
    cr_assert(!mock_offered(first, "set_project_field"));
    expect_same(sandbox_read(box, "app/a.txt"), "new\n");
    press(hud, "esc Z");
    expect_text(hud, "✓ removed  a.txt");
    cr_assert_null(sandbox_read(box, "app/a.txt"));
    press(hud, "enter Z");
    expect_text(hud, "no edits to undo");
}

Test(projects_tab, an_allowance_ends_with_its_run)
{
    IN_THE_TAB("");
    mock_call(box->mock, WRITE("a.txt"));
    mock_call(box->mock, WRITE("b.txt"));
    mock_say(box->mock, "Written.");
    mock_call(box->mock, WRITE("c.txt"));
    start(hud, "Write.");
    answer(hud, "A");
    expect_text(hud, "Changed 2 files");
    submit(hud, "One more.");
    expect_question(hud);
    press(hud, "ctrl+c");
    expect_text(hud, "app: cancelled. No file was changed.");
    cr_assert_null(sandbox_read(box, "app/c.txt"));
    press(hud, "alt+u");
    expect_text(hud, "Undo an earlier run?");
    press(hud, "y");
    expect_text(hud, "✓ removed  b.txt");
}

Test(projects_tab, runs_go_on_together_while_the_operator_is_elsewhere)
{
    IN_THE_TAB("");
    int first = start_stalled(box, hud);
    press(hud, "esc");
    int second = start_stalled(box, hud);
    press(hud, "esc w ctrl+c");
    expect_abandoned(box->mock, second);
    press(hud, "alt+1");
    expect_text(hud, "1 running");
    mock_release(box->mock, first);
    expect_text(hud, "app: done. No file was changed.");
    expect_no_text(hud, "running");
    press(hud, "alt+8 w down c");
    expect_text(hud, "Thinking aloud and done.");
}

Test(projects_tab, a_hold_leaves_someone_typing_alone)
{
    IN_THE_TAB("");
    int chat = mock_call_paused(box->mock, WRITE("a.txt"));
    start(hud, "Write.");
    mock_chat(box->mock, chat);
    press(hud, "esc m");
    expect_text(hud, "MEMORY");
    mock_release(box->mock, chat);
    expect_text(hud, "your keys still go where they were");
    type(hud, "yyy");
    expect_text(hud, "Fridays.yyy");
    cr_assert_null(sandbox_read(box, "app/a.txt"));
}

Test(projects_tab, a_refusal_keeps_the_message_for_another_persona)
{
    AUTO_BOX struct sandbox *box = with_project("");
    desk_import(box, "{type: persona, name: mute, provider: echo}");
    desk_import(box, "{type: project, name: app, persona: mute}");
    AUTO_HUD struct hud *hud = open_tab(box);
    start(hud, "Fix the build.");
    expect_text(hud, "app: not started");
    expect_text(hud, "› Fix the build.");
    int chat = mock_say(box->mock, "Fixed.");
    press(hud, "alt+p");
    submit(hud, "bob");
    expect_text(hud, "bob · coding in app");
    press(hud, "enter");
    cr_assert(strstr(mock_system(mock_chat(box->mock, chat)), "Answer in prose."));
}

Test(projects_tab, the_inspector_shows_memory_and_agents_md)
{
    IN_THE_TAB("");
    press(hud, "f6");
    expect_text(hud, "next run in app");
    expect_text(hud, "project app memory");
    expect_text(hud, "project app AGENTS.md");
    expect_text(hud, "Indent with tabs.");
}

Test(projects_tab, what_an_agent_drafts_gives_a_run_nothing)
{
    IN_THE_TAB("");
    mock_say(box->mock, "Ready.");
    start(hud, "Hello.");
    expect_text(hud, "app: done");
    mock_call(box->mock, "set_project_field", "{\"field\": \"shell\", \"value\": true}");
    mock_say(box->mock, "Drafted.");
    press(hud, "esc f4");
    submit(hud, "Turn the shell on.");
    expect_text(hud, "Drafted.");
    int chat = mock_say(box->mock, "Still none.");
    press(hud, "alt+8 w c");
    expect_text(hud, "as saved");
    submit(hud, "And now?");
    cr_assert(mock_offered(mock_chat(box->mock, chat), "read_file"));
    cr_assert(!mock_offered(mock_chat(box->mock, chat), "run_shell"));
    press(hud, "ctrl+s");
    expect_text(hud, "Change of authority");
}

Test(projects_tab, a_stored_coding_conversation_goes_on_as_one)
{
    AUTO_BOX struct sandbox *box = with_project("");
    mock_say(box->mock, "Ready.");
    levi_ok(box, "run", "app", "Hello.");
    AUTO_HUD struct hud *hud = desk_hud(box);
    press(hud, "f8 enter alt+a");
    expect_text(hud, "never has the panels' tools");
    mock_call(box->mock, WRITE("a.txt"));
    submit(hud, "Write.");
    expect_question(hud);
    cr_assert(!mock_offered(mock_chat(box->mock, 2), "save_persona"));
    press(hud, "ctrl+c");
    expect_text(hud, "cancelled");
    press(hud, "alt+8 x y");
    expect_text(hud, "coding in app (deleted)");
    press(hud, "f4");
    submit(hud, "Again.");
    expect_text(hud, "not started");
    cr_assert_eq(mock_chats(box->mock), 2);
}

Test(projects_tab, quitting_with_a_run_under_way_asks)
{
    IN_THE_TAB("");
    int chat = start_stalled(box, hud);
    press(hud, "ctrl+q");
    expect_text(hud, "Quit, with 1 run under way?");
    press(hud, "enter");
    expect_no_text(hud, "under way");
    press(hud, "ctrl+q y");
    expect_exit(hud, 0);
    expect_abandoned(box->mock, chat);
    expect_rows(box, "SELECT status FROM runs", "cancelled");
}

Test(projects_tab, a_restore_cancels_runs)
{
    IN_THE_TAB("");
    levi_ok(box, "backup", "copy.db");
    int chat = start_stalled(box, hud);
    levi_ok(box, "restore", "copy.db");
    expect_abandoned(box->mock, chat);
    expect_text(hud, "No runs yet");
}

/* The command holds a FIFO open, which reads as ended only once no process of it is left. */
Test(projects_tab, output_streams_and_a_dropped_link_leaves_no_child)
{
    IN_THE_TAB("shell: true");
    const char *path = sandbox_format(box, "%s/app/fifo", box->home);
    cr_assert_eq(mkfifo(path, 0600), 0);
    int fifo = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    mock_call(
        box->mock, "run_shell",
        "{\"command\": \"exec 3>fifo; echo one $((1+1)); echo two $((2+2)); sleep 100 & wait\"}");
    start(hud, "Run.");
    answer(hud, "y");
    expect_text(hud, "one 2");
    expect_text(hud, "two 4");
    hud_hang_up(hud);
    hud_wait(hud);
    cr_assert_eq(poll(&(struct pollfd){fifo, POLLIN}, 1, 20000), 1);
    close(fifo);
    expect_rows(box, "SELECT status FROM runs", "cancelled");
}

Test(projects_tab, a_commands_hold_names_its_run_and_shows_the_command_once)
{
    IN_THE_TAB("shell: true");
    mock_call(box->mock, "run_shell", "{\"command\": \"make check\"}");
    mock_call(box->mock, "run_shell", "{\"command\": \"make\\rcheck\"}");
    start(hud, "Test it.");
    expect_text(hud, "$ make check");
    expect_text(hud, "for “Test it.”");
    expect_no_text(hud, "\"command\"");
    answer(hud, "n");
    expect_text(hud, "make\\rcheck");
}

Test(projects_tab, a_command_that_fails_or_is_killed_says_so)
{
    AUTO_BOX struct sandbox *box = with_project("shell: true");
    mock_call(box->mock, "run_shell",
              "{\"command\": \"echo a; sleep 0.3; echo b; exit $((1+2))\"}");
    mock_call(box->mock, "run_shell", "{\"command\": \"sleep 100\", \"timeout\": 0.1}");
    mock_say(box->mock, "Neither worked.");
    levi_ok(box, "run", "app", "Try.", "--yes", "--allow", "unconfined");
    const char *timeline = levi_ok(box, "runs", "1");
    expect_contains(timeline, "| a\n          | b\n");
    expect_order(timeline, ": exit 3", ": It was killed at its time limit");
    AUTO_HUD struct hud *hud = desk_hud(box);
    press(hud, "f8 enter");
    expect_text(hud, "exit 3");
    expect_wrapped(hud, "It was killed at its time limit");
}

Test(projects_tab, deleting_a_conversation_warns_that_its_undo_goes)
{
    AUTO_BOX struct sandbox *box = with_project("");
    mock_call(box->mock, WRITE("a.txt"));
    mock_say(box->mock, "Written.");
    levi_ok(box, "run", "app", "Write.", "--yes");
    AUTO_HUD struct hud *hud = desk_hud(box);
    press(hud, "f8 x");
    expect_wrapped(hud, "undo will no longer cover them");
}

Test(projects_tab, a_mention_is_of_a_file_in_the_project)
{
    IN_THE_TAB("");
    sandbox_write(box, "app/notes.txt", "Of the project.");
    sandbox_write(box, "app/notice.txt", "");
    sandbox_write(box, "notes.txt", "Of the working folder.");
    int chat = mock_say(box->mock, "Read.");
    press(hud, "s");
    type(hud, "See @not");
    expect_text(hud, "notice.txt");
    submit(hud, "es.txt now.");
    const char *sent = buf_text(&mock_chat(box->mock, chat)->body);
    cr_assert(strstr(sent, "Of the project.") && !strstr(sent, box->home));
}

Test(projects_tab, a_change_to_agents_md_shows)
{
    IN_THE_TAB("");
    expect_text(hud, "has AGENTS.md");
    sandbox_write(box, "app/AGENTS.md", "");
    press(hud, "enter");
    expect_text(hud, "no AGENTS.md");
}

/* With the conversation of a run that was cut off open in the composer, and the keys in the tab. */
static struct hud *after_a_crash(struct sandbox *box)
{
    mock_say_paused(box->mock, "Thinking", " aloud.");
    struct program *run = levi_start(box, NULL, "run", "app", "Think.");
    expect_output(run, "Thinking");
    struct hud *hud = desk_hud(box);
    press(hud, "alt+9");
    program_signal(run, SIGKILL);
    expect_text(hud, "R resume");
    press(hud, "c");
    expect_text(hud, "coding in app");
    press(hud, "alt+9");
    return hud;
}

Test(projects_tab, a_resumed_run_keeps_its_conversation_to_itself_until_cancelled)
{
    AUTO_BOX struct sandbox *box = with_project("");
    AUTO_HUD struct hud *hud = after_a_crash(box);
    mock_call(box->mock, WRITE("a.txt"));
    int chat = mock_say_paused(box->mock, "Still", " here.");
    press(hud, "R");
    answer(hud, "y");
    mock_chat(box->mock, chat);
    press(hud, "alt+9 c");
    expect_text(hud, "resumed, and shown when it ends");
    press(hud, "alt+r");
    expect_text(hud, "It is still answering");
    submit(hud, "More.");
    expect_text(hud, "A resumed run is going on");
    press(hud, "ctrl+c");
    expect_abandoned(box->mock, chat);
    expect_text(hud, "app: cancelled. Changed 1 file");
    expect_rows(box, "SELECT status FROM runs", "cancelled");
}

Test(projects_tab, an_open_conversation_catches_up_with_a_run_resumed_elsewhere)
{
    AUTO_BOX struct sandbox *box = with_project("");
    AUTO_HUD struct hud *hud = after_a_crash(box);
    mock_say(box->mock, "Finished elsewhere.");
    levi_ok(box, "runs", "1", "--resume");
    press(hud, "c");
    expect_text(hud, "Finished elsewhere.");
}

Test(projects_tab, ten_tabs_work_on_small_screens)
{
    static const char *const tabs[][2] = {
        {"alt+8", "Projects"}, {"alt+9", "Runs"}, {"alt+0", "Automation"}, {"alt+1", "Personas"}};
    AUTO_BOX struct sandbox *box = with_project("");
    AUTO_HUD struct hud *hud = hud_start(box, 80, 24);
    for (int pass = 0; pass < 2; pass++) {
        for (size_t i = 0; i < COUNT(tabs); i++) {
            press(hud, tabs[i][0]);
            expect_text(hud, sandbox_format(box, "levi  %s", tabs[i][1]));
            expect_text(hud, sandbox_format(box, "▌%s", tabs[i][0] + strlen("alt+")));
            press(hud, "ctrl+s f9 f9 f5 f5");
        }
        resize(hud, 60, 16);
    }
}

Test(projects_tab, the_shell_completes_project_names)
{
    AUTO_BOX struct sandbox *box = with_project("");
    cr_assert(strstr(levi_ok(box, "__complete", "run", ""), "app\t"));
    cr_assert(strstr(levi_ok(box, "__complete", "runs", "--project", ""), "app\t"));
}
