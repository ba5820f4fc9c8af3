/* A store that cannot be written. tests/interop/disks_test.c fills a real disk. */
#include <unistd.h>
#ifdef __linux__
#include <linux/capability.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#endif

#include "tests/support/faults.h"

/* Root's children then obey permissions like anyone's. */
static struct sandbox *unprivileged(void)
{
#ifdef __linux__
    if (!geteuid())
        check_system(prctl(PR_CAPBSET_DROP, CAP_DAC_OVERRIDE) == 0, "dropping privileges");
#endif
    struct sandbox *box = sandbox_open();
    save_prompt(box, "ada", "Saved.");
    return box;
}

static void expect_read_but_not_saved(struct sandbox *box, const char *first, const char *reason)
{
    const char *before = store_bytes(box);
    expect_contains(shell_ok(box, "%s; levi show persona ada", first), "Saved.");
    expect_contains(shell_ok(box, "%s; levi diff", first), "Drafted.");
    for (const char *const *line =
             WORDS("levi call --persona ada --yes save_persona",
                   "levi call --persona ada bind_map '{\"name\": \"incident\"}'",
                   "echo '{type: persona, name: b, maps: [incident]}' | levi import -");
         *line; line++)
        expect_same(expect_failure(sandbox_shell(box, sandbox_format(box, "%s; %s", first, *line)),
                                   1, reason),
                    "");
    expect_same(store_bytes(box), before);
}

static void expect_draft_saves(struct sandbox *box)
{
    expect_ok(save_called(box, "ada"));
    expect_same(saved_prompt(box, "ada"), "Drafted.\n");
}

Test(unwritable, a_read_only_folder_can_be_read_and_keeps_the_draft)
{
    static const char *const ways[] = {
        "chmod -R a-w .",
        "rm -r levi.db-shm run; chmod -R a-w .",
        "chmod a-w levi.db",
        "rm levi.db-shm; chmod a-w .",
    };
    for (size_t i = 0; i < COUNT(ways); i++) {
        AUTO_BOX struct sandbox *box = unprivileged();
        draft_prompt(box, "ada", "Drafted.");
        shell_ok(box, "cd $LEVI_HOME; %s", ways[i]);

        expect_read_but_not_saved(box, ":", "the folder or file is read-only");
        levi_ok(box, "backup", "copy.db");
        expect_failure(levi(box, "restore", "copy.db"), 1, "read-only");

        shell_ok(box, "chmod -R u+w $LEVI_HOME");
        expect_draft_saves(box);
    }
}

Test(unwritable, one_without_a_wal_and_with_older_starters_can_be_read)
{
    AUTO_BOX struct sandbox *box = unprivileged();
    sandbox_query(box, "UPDATE state SET value = 1 WHERE key = 'starters'");
    shell_ok(box, "test ! -e $LEVI_HOME/levi.db-wal && chmod a-w $LEVI_HOME");

    expect_same(saved_prompt(box, "ada"), "Saved.\n");

    shell_ok(box, "chmod u+w $LEVI_HOME");
}

Test(unwritable, a_first_start_says_why_it_cannot)
{
    AUTO_BOX struct sandbox *box = unprivileged();
    expect_failure(sandbox_shell(box, "mkdir -m 500 ro; LEVI_HOME=ro/levi levi list maps"), 1,
                   "read-only, so ro/levi/levi.db cannot be written");
    expect_failure(sandbox_shell(box, "ulimit -f 2; LEVI_HOME=small levi list maps"), 1,
                   "limit on file size");
    expect_contains(shell_ok(box, "LEVI_HOME=small levi list maps"), "incident");
}

Test(unwritable, no_room_even_to_open_it_still_lets_it_be_read)
{
    AUTO_BOX struct sandbox *box = unprivileged();
    draft_prompt(box, "ada", "Drafted.");
    expect_read_but_not_saved(box, "ulimit -f 2", "limit on file size");
    expect_draft_saves(box);
}

Test(unwritable, room_running_out_within_a_save_keeps_the_draft)
{
    AUTO_BOX struct sandbox *box = unprivileged();
    const char *prompt = sandbox_format(box, "%0100000d", 7);
    draft_prompt(box, "ada", prompt);
    sandbox_query(box, "PRAGMA wal_checkpoint(TRUNCATE)");

    expect_failure(sandbox_shell(box, "ulimit -f 80; levi call --persona ada --yes save_persona"),
                   1, "limit on file size");

    expect_same(saved_prompt(box, "ada"), "Saved.\n");
    expect_ok(save_called(box, "ada"));
    expect_contains(saved_prompt(box, "ada"), prompt);
}

static void expect_refused_in(struct hud *hud, const char *reason)
{
    append_to_prompt(hud, " Rhyme.");
    expect_wrapped(hud, "unsaved work is only in memory");
    press(hud, "ctrl+s");
    expect_wrapped(hud, reason);
    expect_text(hud, "1 draft");
    /* Quitting would lose it. */
    press(hud, "ctrl+q");
    expect_text(hud, "Keep as drafts");
    press(hud, "k");
    expect_no_text(hud, "Keep as drafts");
    expect_wrapped(hud, "only in memory");
}

/* The draft reaches the journal without another key. */
static void expect_saved_from(struct sandbox *box, struct hud *hud)
{
    expect_entries(box, "Rhyme.", 1);
    expect_contains(levi_ok(box, "diff"), "an open HUD");
    press(hud, "ctrl+s");
    expect_text(hud, "Saved persona");
    expect_contains(saved_prompt(box, "ada"), "Rhyme.");
}

Test(unwritable, the_hud_opens_on_a_read_only_folder_and_saves_once_it_can)
{
    AUTO_BOX struct sandbox *box = unprivileged();
    shell_ok(box, "chmod -R a-w $LEVI_HOME");
    AUTO_HUD struct hud *hud = hud_on(box, "ada");

    expect_refused_in(hud, "is not saved: the folder or file is read-only");

    shell_ok(box, "chmod -R u+w $LEVI_HOME");
    expect_saved_from(box, hud);
}

#ifdef __linux__
Test(unwritable, the_hud_runs_out_of_room_and_saves_once_there_is_some)
{
    AUTO_BOX struct sandbox *box = unprivileged();
    save_prompt(box, "ada", sandbox_format(box, "Long %0100000d", 7));
    AUTO_HUD struct hud *hud = hud_ready(
        shell_on_tty(box, 140, 44, "echo $$ >pid; ulimit -S -f 80; exec levi --persona ada"));

    expect_refused_in(hud, "is not saved: the limit on file size");

    struct rlimit ours;
    getrlimit(RLIMIT_FSIZE, &ours);
    check_system(syscall(SYS_prlimit64, strtol(sandbox_read(box, "pid"), NULL, 10), RLIMIT_FSIZE,
                         &ours, NULL) == 0,
                 "prlimit");
    expect_saved_from(box, hud);
}
#endif

Test(unwritable, a_hud_that_cannot_write_still_shows_what_others_save)
{
    AUTO_BOX struct sandbox *box = unprivileged();
    shell_ok(box, "rm -f $LEVI_HOME/levi.db-shm");
    AUTO_HUD struct hud *hud =
        hud_ready(shell_on_tty(box, 140, 44, "ulimit -f 40; exec levi --persona ada"));

    for (const char *const *prompt = WORDS("Second.", "Third.", "Fourth."); *prompt; prompt++) {
        save_prompt(box, "ada", *prompt);
        expect_text(hud, *prompt);
    }
}
