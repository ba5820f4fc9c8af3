/* A folder that other hosts use too. tests/interop/disks_test.c has the detection, and two hosts.
 */
#include "tests/support/faults.h"

#define OTHER "0123456789abcdef"

static struct sandbox *moved_there(void)
{
    struct sandbox *box = sandbox_open();
    save_prompt(box, "ada", "Saved.");
    draft_prompt(box, "ada", "Only in the WAL.");
    shell_ok(box, "cd $LEVI_HOME; test -s levi.db-wal && umask 77 && : >shared");
    return box;
}

Test(shared, a_store_made_locally_gives_up_its_wal_and_gets_it_back)
{
    AUTO_BOX struct sandbox *box = moved_there();

    expect_contains(levi_ok(box, "diff"), "Only in the WAL.");
    expect_ok(save_called(box, "ada"));

    expect_rows(box, "PRAGMA journal_mode", "delete");
    expect_same(shell_ok(box, "find $LEVI_HOME -name '*-wal' -o -type f ! -perm 600"), "");
    shell_ok(box, "rm $LEVI_HOME/shared");
    expect_same(saved_prompt(box, "ada"), "Only in the WAL.\n");
    expect_rows(box, "PRAGMA journal_mode", "wal");
}

Test(shared, a_restore_does_not_bring_a_wal)
{
    AUTO_BOX struct sandbox *box = moved_there();
    shell_ok(box, "LEVI_HOME=local levi list maps");
    cr_assert_eq(sandbox_read(box, "local/levi.db")[18], 2);

    levi_ok(box, "restore", "local/levi.db");

    expect_rows(box, "PRAGMA journal_mode", "delete");
    expect_lacks(levi_ok(box, "list", "personas"), "ada");
}

Test(shared, a_save_shows_without_a_poke)
{
    AUTO_BOX struct sandbox *box = moved_there();
    AUTO_HUD struct hud *hud = hud_on(box, "ada");
    shell_ok(box, "rm $LEVI_HOME/run/*.sock");

    save_prompt(box, "ada", "From afar.");

    expect_text(hud, "From afar.");
}

/* What a HUD leaves in the folder when its host keeps its locks to itself. */
Test(shared, another_hosts_hud_keeps_its_draft_and_the_pen_until_it_falls_silent)
{
    AUTO_BOX struct sandbox *box = moved_there();
    levi_ok(box, "list", "maps");
    sandbox_query(box, "UPDATE journal SET owner = '" OTHER "'");
    shell_ok(box, "printf far-host >$LEVI_HOME/run/" OTHER ".lock");

    AUTO_HUD struct hud *hud = hud_on(box, "ada");
    expect_text(hud, "Saved.");
    hud_close(&hud);
    expect_contains(levi_ok(box, "diff"), "an open HUD");
    expect_failure(levi_piped(box, "{type: map, name: m}", "import", "-"), 1, "open on far-host");
    levi_ok(box, "backup", "copy.db");
    expect_failure(levi(box, "restore", "copy.db"), 1, "open on far-host");
    expect_rows(box, "SELECT owner FROM journal", OTHER);

    shell_ok(box, "touch -t 202001010000 $LEVI_HOME/run/" OTHER ".lock");
    hud = hud_on(box, "ada");
    expect_text(hud, "Only in the WAL.");
}

Test(shared, a_hud_that_was_taken_for_dead_keeps_its_draft_on_leaving)
{
    AUTO_BOX struct sandbox *box = moved_there();
    AUTO_HUD struct hud *hud = hud_on(box, "ada");
    append_to_prompt(hud, " Rhyme.");
    expect_entries(box, "Rhyme.", 1);
    sandbox_query(box, "DELETE FROM journal");

    press(hud, "ctrl+q k");

    expect_exit(hud, 0);
    expect_entries(box, "Rhyme.", 1);
}
