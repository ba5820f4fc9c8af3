/* read_file, write_file and edit_file, the ways out of a project, and undo. */
#include <stdatomic.h>

#include "capabilities/coding/undo.h"
#include "capabilities/gate.h"
#include "capabilities/tools.h"
#include "core/docs/diff.h"
#include "core/projects/confine.h"
#include "core/projects/jail.h"
#include "core/projects/plain.h"
#include "core/store/db.h"
#include "core/store/errand.h"
#include "tests/panels/talk.h"
#include "tests/support/dice.h"

#define sh(box, line) expect_ok(sandbox_shell(box, line))
#define use(box, ...) levi(box, "call", "--project", "p", "--yes", __VA_ARGS__)
#define EDIT(path, old, new)                                                                       \
    "edit_file", "{\"path\":\"" path "\",\"old_string\":\"" old "\",\"new_string\":\"" new "\"}"
#define WRITE(path, text) "write_file", "{\"path\":\"" path "\",\"content\":\"" text "\"}"
#define READ(path) "read_file", at_path(box, path, "")

static struct sandbox *open_project(void)
{
    struct sandbox *box = sandbox_open();
    sandbox_write(box, "p/a", "one\ntwo\nthree\nfour\nfive\n");
    sandbox_write(box, "out/a", "private\n");
    desk_import(box, sandbox_format(box, "{type: project, name: p, path: %s/p}", box->home));
    return box;
}

static const char *at_path(struct sandbox *box, const char *path, const char *more)
{
    return sandbox_format(box, "{\"path\":\"%s\"%s}", path, more);
}

static void expect_unwritable(struct sandbox *box, const char *path, const char *why)
{
    expect_failure(use(box, "write_file", at_path(box, path, ",\"content\":\"x\"")), 1, why);
    expect_failure(
        use(box, "edit_file", at_path(box, path, ",\"old_string\":\"p\",\"new_string\":\"x\"")), 1,
        why);
}

static void expect_shut(struct sandbox *box, const char *path, const char *why)
{
    expect_failure(use(box, "read_file", at_path(box, path, "")), 1, why);
    expect_unwritable(box, path, why);
}

/* Undoes the latest run that wrote, and gives the message. */
static const char *undo(struct sandbox *box)
{
    struct error err;
    setenv("LEVI_HOME", box->levi_home, 1);
    cr_assert(db_open(&err), "%s", err.text);
    AUTO_JSON cJSON *report = undo_run(db_run("SELECT max(run) FROM edits"), &err);
    db_close();
    cr_assert(report, "%s", err.text);
    return sandbox_format(box, "%s", json_text(report, "message"));
}

Test(file_tools, each_way_out_is_refused)
{
    AUTO_BOX struct sandbox *box = open_project();
    sh(box, "cd p; ln -s ../out/a last; ln -s ../out mid; ln -s ../out/new dangling;"
            "ln -s $HOME/out/a whole; ln -s loop loop; mkfifo pipe; ln ../out/a hard");
    for (const char *const *path = WORDS("../out/a", "new/../../out/a", "last", "mid/a", "dangling",
                                         "whole", "~/a", sandbox_format(box, "%s/out/a", box->home),
                                         sandbox_format(box, "%s/p2", box->home));
         *path; path++)
        expect_shut(box, *path, "outside the project");
    expect_shut(box, "loop", "symbolic links");
    expect_shut(box, "pipe", "not a regular file");
    expect_unwritable(box, "new/.", "must name a file");
    expect_unwritable(box, "new/d/..", "must name a file");
    expect_unwritable(box, "hard", "hard links");
    expect_same(sh(box, "ls out; cat out/a"), "a\nprivate\n");
    expect_ok(use(box, "read_file", at_path(box, sandbox_format(box, "%s/p/a", box->home), "")));
}

Test(file_tools, git_and_our_own_folders_are_shut)
{
    AUTO_BOX struct sandbox *box = open_project();
    sh(box, "cd p; mkdir -p .git bare/objects bare/refs; touch bare/HEAD; ln -s .git link");
    for (const char *const *path = WORDS(".git/x", "s/.GiT/x", "s/.git", "link/x", "bare/config");
         *path; path++)
        expect_unwritable(box, *path, "inside .git");
    sandbox_set(box, "LEVI_HOME", sandbox_format(box, "%s/p/data", box->home));
    desk_import(box, sandbox_format(box, "{type: project, name: p, path: %s/p}", box->home));
    sh(box, "ln -s data p/alias");
    expect_shut(box, "data/levi.db", "levi's own");
    expect_shut(box, "alias/new", "levi's own");
}

Test(file_tools, a_link_swapped_in_during_the_hold_is_refused)
{
    AUTO_BOX struct sandbox *box = open_project();
    sh(box, "mkdir p/d");
    AUTO_HUD struct hud *tty =
        levi_on_tty(box, 120, 24, "call", "--project", "p", WRITE("d/b", "x"));
    expect_text(tty, "Allow it?");
    sh(box, "rmdir p/d; ln -s ../out p/d");
    press(tty, "y enter");
    expect_text(tty, "outside the project");
    cr_assert_null(sandbox_read(box, "out/b"));
}

/* A large call is held, and goes on after a yes, in passes of their own. */
Test(file_tools, a_yes_to_a_large_write_covers_only_what_was_shown)
{
    AUTO_BOX struct sandbox *box = open_project();
    for (int meddled = 1; meddled >= 0; meddled--) {
        sh(box, "seq 60000 >p/big");
        AUTO_HUD struct hud *tty =
            levi_on_tty(box, 120, 24, "call", "--project", "p", WRITE("big", "x"));
        expect_text(tty, "Allow it?");
        if (meddled)
            sh(box, "echo mine >p/big");
        press(tty, "y enter");
        expect_text(tty, meddled ? "changed while this waited" : "Changed big");
        expect_same(sandbox_read(box, "p/big"), meddled ? "mine\n" : "x");
    }
}

Test(file_tools, secrets_hold_and_keys_are_kept)
{
    AUTO_BOX struct sandbox *box = open_project();
    sandbox_set(box, "GROQ_API_KEY", "gsk-0123456789");
    sh(box, "cd p; echo A=1 >.env; ln -s .env link; echo k=gsk-0123456789 >k");
    expect_failure(use(box, READ("link")), 1, "--allow secrets");
    expect_failure(use(box, EDIT(".env", "absent", "x")), 1, "--allow secrets");
    expect_contains(expect_ok(use(box, "--allow", "secrets", READ(".env"))), "A=1");
    expect_contains(expect_ok(use(box, READ("k"))), "k=[key]");
    expect_failure(use(box, WRITE("k", "j=[key]")), 1, "line 1 holds a key");
    for (const char *const *path = WORDS(".ssh/x", "a/.aws/b/c", ".git/config",
                                         ".git/modules/a/config", "a/.ENV.local", "_netrc");
         *path; path++)
        cr_assert(confine_is_secret(*path), "%s", *path);
    cr_assert_not(confine_is_secret(".env.example"));
}

Test(file_tools, the_lines_beside_a_key_can_be_changed_and_undone_and_it_is_never_stored)
{
    static const char file[] = "a=1\r\nk=gsk-0123456789\r\nb=2\r\n";
    AUTO_BOX struct sandbox *box = open_project();
    sandbox_set(box, "GROQ_API_KEY", "gsk-0123456789");
    sandbox_write(box, "p/k", file);
    expect_failure(use(box, EDIT("k", "k=", "j=")), 1, "line 2 holds a key");
    expect_failure(use(box, EDIT("k", "b=2", "b=[key]")), 1, "holds a key");
    expect_failure(use(box, EDIT("k", "gsk-01", "x")), 1, "is not in it");
    expect_failure(use(box, WRITE("n", "gsk-0123456789")), 1, "a key may not be written");
    for (int whole = 0; whole < 2; whole++) {
        expect_ok(whole ? use(box, WRITE("k", "a=1\\nk=[key]\\nb=3\\n"))
                        : use(box, EDIT("k", "[key]\\nb=2", "[key]\\nb=3")));
        expect_same(sandbox_read(box, "p/k"), "a=1\r\nk=gsk-0123456789\r\nb=3\r\n");
        /* This process does not know the key, and must not write the mask in its place. */
        expect_contains(undo(box), "Left k");
        const char *run = sandbox_query(box, "SELECT max(run) FROM edits");
        expect_contains(levi_ok(box, "runs", run, "--undo"), "restored  k");
        expect_same(sandbox_read(box, "p/k"), file);
    }
    expect_same(
        sandbox_query(box, "SELECT count(*) FROM edits WHERE instr(before || after, 'gsk-')"), "0");
}

#ifdef __linux__
#include <sys/xattr.h>

Test(file_tools, a_write_and_its_undo_keep_attributes_and_let_nobody_new_in)
{
    /* user::rw- user:4242:rw- group::--- mask::rw- other::--- */
    static const char acl[] =
        "\2\0\0\0\1\0\6\0\377\377\377\377\2\0\6\0\x92\x10\0\0\4\0\0\0\377\377\377\377"
        "\x10\0\6\0\377\377\377\377\x20\0\0\0\377\377\377\377";
    static const char name[] = "system.posix_acl_access";
    AUTO_BOX struct sandbox *box = open_project();
    const char *a = sandbox_format(box, "%s/p/a", box->home), *b = sandbox_write(box, "p/d/b", "1");
    if (setxattr(a, "user.note", "mine", 4, 0) || setxattr(a, name, acl, sizeof acl - 1, 0) ||
        setxattr(sandbox_format(box, "%s/p/d", box->home), "system.posix_acl_default", acl,
                 sizeof acl - 1, 0))
        cr_skip("this filesystem has no ACLs or attributes");
    char value[sizeof acl];
    expect_ok(use(box, EDIT("a", "one", "1")));
    for (int undone = 0; undone < 2; undone++) {
        cr_assert_eq(getxattr(a, "user.note", value, sizeof value), 4);
        cr_assert_eq(getxattr(a, name, value, sizeof value), sizeof acl - 1);
        cr_assert_arr_eq(value, acl, sizeof acl - 1);
        if (!undone)
            expect_contains(undo(box), "Undid");
    }
    expect_ok(use(box, EDIT("d/b", "1", "2")));
    cr_assert_lt(getxattr(b, name, value, sizeof value), 0);
}
#endif

Test(file_tools, a_diff_of_the_changed_stretch_is_that_of_the_whole_file)
{
    struct dice dice = {10};
    for (int round = 0; round < 300; round++) {
        AUTO_BUF struct buf before = {0}, after = {0}, whole = {0}, quick = {0};
        for (size_t i = 0, count = dice_roll(&dice, 30); i < count; i++) {
            size_t fate = dice_roll(&dice, 24);
            if (fate != 0)
                buf_format(&before, "line %zu\n", i);
            if (fate != 1)
                buf_format(&after, fate == 2 ? "line %zu!\n" : "line %zu\n", i);
        }
        diff_texts(&whole, buf_text(&before), buf_text(&after));
        plain_compare(&quick, buf_text(&before), buf_text(&after));
        expect_same(buf_text(&quick), buf_text(&whole));
    }
}

Test(file_tools, reads_come_in_parts_and_edits_must_match_once)
{
    AUTO_BOX struct sandbox *box = open_project();
    const char *part =
        expect_ok(use(box, "read_file", at_path(box, "a", ",\"offset\":2,\"limit\":2")));
    expect_contains(part, "\"two\\nthree\\n\"");
    expect_contains(part, "Go on with offset 4");
    sandbox_write_bytes(box, "p/b", "a\0b", 3);
    expect_contains(expect_ok(use(box, READ("b"))), "binary file of 3 bytes");
    expect_failure(use(box, EDIT("a", "f", "x")), 1, "at lines 4, 5");
    expect_failure(use(box, EDIT("a", "  two", "x")), 1, "line 2 in spaces");
}

Test(file_tools, what_the_model_cannot_see_is_kept)
{
    AUTO_BOX struct sandbox *box = open_project();
    sandbox_write(box, "p/a", "\xef\xbb\xbfx caf\xe9 y\r\nz\r\n");
    sh(box, "chmod 751 p/a");
    expect_ok(use(box, EDIT("a", "y\\nz", "1\\n2\\n3")));
    expect_same(sandbox_read(box, "p/a"), "\xef\xbb\xbfx caf\xe9 1\r\n2\r\n3\r\n");
    expect_ok(use(box, WRITE("a", "x caf\\ufffd 1\\n4\\n")));
    expect_same(sandbox_read(box, "p/a"), "\xef\xbb\xbfx caf\xe9 1\r\n4\r\n");
    expect_contains(sh(box, "ls -l p/a"), "-rwxr-x--x");
}

Test(file_tools, an_agent_overwrites_only_what_it_has_read)
{
    AUTO_BOX struct sandbox *box = open_project();
    mock_call(box->mock, WRITE("a", "x"));
    mock_call(box->mock, READ("a"));
    int late = mock_call_paused(box->mock, WRITE("a", "x"));
    mock_say(box->mock, "Done.");
    struct program *run = levi_start(box, NULL, "run", "p", "Go", "--yes");
    expect_refusal(box, 2, "have not read");
    mock_chat(box->mock, late);
    sandbox_write(box, "p/a", "mine\n");
    mock_release(box->mock, late);
    expect_refusal(box, 4, "changed since you read");
    program_wait(run);
    expect_same(sandbox_read(box, "p/a"), "mine\n");
}

Test(file_tools, one_answer_allows_both_tools_and_undo_takes_all_back)
{
    AUTO_BOX struct sandbox *box = open_project();
    mock_call(box->mock, EDIT("a", "one", "1"), WRITE("d/e/b", "x"), EDIT("a", "two", "2"));
    mock_say(box->mock, "Done.");
    AUTO_HUD struct hud *tty = levi_on_tty(box, 120, 40, "run", "p", "Go");
    expect_text(tty, "in p wants to change a");
    expect_text(tty, "a for writes in this run");
    press(tty, "a enter");
    expect_exit(tty, 0);
    expect_rows(box, "SELECT answer FROM holds", "yes\nallowance\nallowance");
    sandbox_write(box, "p/a", "1\nmine\nthree\nfour\nfive\n");
    expect_contains(undo(box), "Left a: the same lines");
    expect_same(sh(box, "ls -A p; head -2 p/a"), "a\n1\nmine\n");
    sandbox_write(box, "p/a", "1\n2\nthree\nfour\nmine\n");
    expect_contains(undo(box), "keeping later changes");
    expect_contains(undo(box), "already undone");
    expect_same(sandbox_read(box, "p/a"), "one\ntwo\nthree\nfour\nmine\n");
}

Test(file_tools, a_series_of_edits_keeps_two_copies_and_counts_every_line)
{
    AUTO_BOX struct sandbox *box = open_project();
    mock_call(box->mock, EDIT("a", "one", "1"), EDIT("a", "two", "2"), EDIT("a", "five", "5\\n6"));
    mock_say(box->mock, "Done.");
    expect_failure(levi(box, "run", "p", "Go", "--yes"), 0, "Changed 1 file, +4 -3.");
    expect_rows(box, "SELECT count(*) FROM edits", "1");
    expect_contains(undo(box), "Undid the edits to 1 file.");
    expect_same(sandbox_read(box, "p/a"), "one\ntwo\nthree\nfour\nfive\n");
}

Test(file_tools, commands_take_turns_where_one_project_lies_in_another)
{
    AUTO_BOX struct sandbox *box = open_project();
    sh(box, "mkdir -p p/d/one p/d/two");
    setenv("LEVI_HOME", box->levi_home, 1);
    cr_assert(db_open(NULL));
    struct jail jails[3] = {0};
    const char *const folders[] = {"p", "p/d/one", "p/d/two"};
    for (size_t i = 0; i < COUNT(jails); i++)
        cr_assert(confine_open(&jails[i].root, sandbox_format(box, "%s/%s", box->home, folders[i]),
                               NULL));
    cr_assert(jail_take_turn(&jails[1]));
    cr_assert_not(jail_take_turn(&jails[0]));
    cr_assert(jail_take_turn(&jails[2]));
    jail_free(&jails[1]);
    jail_free(&jails[2]);
    cr_assert(jail_take_turn(&jails[0]));
    cr_assert(confine_open(&jails[1].root, sandbox_format(box, "%s/p/d", box->home), NULL));
    cr_assert_not(jail_take_turn(&jails[1]));
    jail_free(&jails[0]);
    jail_free(&jails[1]);
    db_close();
}

Test(file_tools, undo_restores_any_bytes_even_after_a_crash)
{
    static const char *const pieces[] = {"a", "\n", "\r\n", "\r", "\xe9", "é", "\xef\xbb\xbf", " "};
    AUTO_BOX struct sandbox *box = open_project();
    struct dice dice = {8};
    for (int round = 0; round < 20; round++) {
        AUTO_BUF struct buf text = {0};
        for (size_t i = 0, mark = dice_roll(&dice, 12); i < 12; i++)
            buf_put(&text, i == mark ? "MARK" : DICE_PICK(&dice, pieces));
        sandbox_write(box, "p/a", text.data);
        expect_ok(round % 2 ? use(box, EDIT("a", "MARK", "M\\nK")) : use(box, WRITE("a", "a\\n")));
        cr_assert_str_neq(sandbox_read(box, "p/a"), text.data);
        if (dice_roll(&dice, 2))
            sandbox_query(box, "UPDATE edits SET state = 0 WHERE state = 1");
        expect_contains(undo(box), "Undid the edits to 1 file.");
        expect_same(sandbox_read(box, "p/a"), text.data);
    }
}

Test(file_tools, the_interlock_names_the_project_and_allows_writes_for_the_run)
{
    AUTO_BOX struct sandbox *box = open_project();
    mock_call(box->mock, EDIT("a", "two", "second"), WRITE("b", "x"));
    mock_say(box->mock, "Done.");
    AUTO_HUD struct hud *hud = hud_start(box, 80, 24);
    press(hud, "alt+8 s");
    expect_text(hud, "What should");
    submit(hud, "Go");
    expect_text(hud, "Interlock · p · edit_file");
    press(hud, "ctrl+g");
    expect_text(hud, "A allow writes for this run");
    cr_assert_neq(cell_at(hud, "+ second").foreground, cell_at(hud, "- two").foreground);
    press(hud, "A");
    expect_rows(box, "SELECT answer FROM holds", "yes\nallowance");
}

Test(file_tools, a_long_write_is_named_by_its_path_and_shown_to_its_end)
{
    AUTO_BOX struct sandbox *box = open_project();
    AUTO_BUF struct buf lines = {0};
    for (int i = 1; i <= 30000; i++)
        buf_format(&lines, "line %d\\n", i);
    mock_call(box->mock, "write_file",
              at_path(box, "long", sandbox_format(box, ",\"content\":\"%s\"", lines.data)));
    mock_say(box->mock, "Done.");
    AUTO_HUD struct hud *hud = hud_start(box, 100, 40);
    press(hud, "alt+8 s");
    expect_text(hud, "What should");
    submit(hud, "Go");
    expect_text(hud, "create long (+30000");
    press(hud, "ctrl+g");
    expect_question(hud);
    press(hud, "end");
    expect_text(hud, "+ line 30000");
    press(hud, "y");
    expect_text(hud, "write_file long  Created long");
    expect_same(sh(box, "tail -1 p/long"), "line 30000\n");
    expect_idle(box);
    expect_contains(levi_ok(box, "runs", "1", "--json"), "+line 30000");
}

struct ending {
    bool answered, refused;
};

static void note_ending(void *context, const char *answer, bool refused)
{
    *(struct ending *)context = (struct ending){true, refused};
}

static void linger(void *until)
{
    while (!*(atomic_bool *)until)
        poll(NULL, 0, 1);
}

static void set(void *flag)
{
    *(bool *)flag = true;
}

static void pass_a_millisecond(void)
{
    struct timer timer = {0};
    bool passed = false;
    timer_start(&timer, 1, set, &passed);
    loop_run(&passed);
}

Test(file_tools, a_cancel_at_any_moment_waits_for_no_errand_and_leaves_all_or_nothing)
{
    AUTO_BOX struct sandbox *box = open_project();
    setenv("LEVI_HOME", box->levi_home, 1);
    cr_assert(tools_load(NULL) && db_open(NULL));
    struct caller caller = {.view.project = doc_find(project_type, "p", NULL),
                            .consent = CONSENT_GIVEN};
    const char *arguments =
        at_path(box, "d/b", sandbox_format(box, ",\"content\":\"%*s\"", 1 << 20, "x"));
    struct ending ending = {.refused = true};
    for (int passes = 0; ending.refused; passes += 1 + passes / 8) {
        atomic_bool over = false;
        errand_run(linger, NULL, &over);
        ending.answered = false;
        struct call *call = gate_call(&caller, 0, "write_file", arguments, note_ending, &ending);
        int64_t run = call->run;
        for (int i = 0; i < passes && !ending.answered; i++)
            pass_a_millisecond();
        if (!ending.answered)
            gate_cancel(call);
        cr_assert_eq(undo_pending(run), !ending.refused);
        over = true;
        errand_wait();
        expect_same(sh(box, "find p -mindepth 1 ! -name a"), ending.refused ? "" : "p/d\np/d/b\n");
        expect_rows(box, "SELECT count(*) FROM edits", ending.refused ? "0" : "1");
        pass_a_millisecond();
    }
    caller_forget(&caller);
    db_close();
}
