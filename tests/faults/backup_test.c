#include "tests/support/faults.h"

#define kept_copy(box) shell_ok(box, "printf %%s $LEVI_HOME/before-restore-*.db")

static struct sandbox *backed_up(void)
{
    struct sandbox *box = sandbox_open();
    save_prompt(box, "ada", "First.");
    levi_ok(box, "backup", "old.db");
    save_prompt(box, "ada", "Second.");
    return box;
}

Test(backup, is_one_private_file_that_restores_anywhere)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    save_prompt(box, "ada", "First.");
    mock_say(box->mock, "Noted.");
    levi_ok(box, "ask", "Only in the WAL");

    expect_same(shell_ok(box, "umask 0; levi backup 'a ?#%%41.db'"), "backed up to a ?#%41.db\n");

    sandbox_set(box, "LEVI_HOME", sandbox_format(box, "%s/new/home", box->root));
    expect_same(levi_ok(box, "restore", "a ?#%41.db"), "restored a ?#%41.db\n");
    expect_same(saved_prompt(box, "ada"), "First.\n");
    expect_contains(levi_ok(box, "list", "conversations"), "Only in the WAL");
    expect_same(shell_ok(box, "ls; find . $LEVI_HOME -type f ! -perm 600"), "a ?#%41.db\n");
}

#define SANDBOX_FILES                                                                              \
    "cd $LEVI_HOME/projects; find . -printf '%%p %%m %%l\\n' | sort; cat */d/* | cksum"

static struct sandbox *with_sandbox(void)
{
    struct sandbox *box = sandbox_open();
    expect_ok(levi_piped(box, "{type: project, name: p}", "import", "-"));
    levi_ok(box, "call", "--project", "p", "list_files");
    shell_ok(box, "cd $LEVI_HOME/projects/*; mkdir d empty; seq 400000 >d/long; chmod 555 d/long;"
                  ": >d/none; ln -s ~/out link");
    levi_ok(box, "backup", "old.db");
    return box;
}

Test(backup, brings_sandboxes_to_a_new_home_and_overwrites_none)
{
    AUTO_BOX struct sandbox *box = with_sandbox();
    const char *files = shell_ok(box, SANDBOX_FILES);

    sandbox_set(box, "LEVI_HOME", sandbox_format(box, "%s/new", box->root));
    levi_ok(box, "restore", "old.db");
    expect_same(shell_ok(box, SANDBOX_FILES), files);
    levi_ok(box, "backup", "again.db");

    shell_ok(box, "cd $LEVI_HOME/projects/*; echo mine >README.md");
    expect_failure(levi(box, "restore", "again.db"), 0, "1 sandbox were here already");
    expect_contains(levi_ok(box, "call", "--project", "p", "read_file", "{\"path\":\"README.md\"}"),
                    "mine");
}

Test(backup, whose_sandbox_has_a_path_that_leads_out_is_refused)
{
    for (const char *const *way = WORDS("/link/x", "/../../../x"); *way; way++) {
        AUTO_BOX struct sandbox *box = with_sandbox();
        shell_ok(box,
                 "mkdir out; rm -r $LEVI_HOME; mkdir $LEVI_HOME; cp old.db $LEVI_HOME/levi.db");
        sandbox_query(box, sandbox_format(box,
                                          "INSERT INTO sandbox_files SELECT path || '%s', 33188, "
                                          "'' FROM sandbox_files WHERE rowid = 1",
                                          *way));
        shell_ok(box, "mv $LEVI_HOME/levi.db old.db");
        expect_failure(levi(box, "restore", "old.db"), 1, "nothing was changed");
        expect_same(shell_ok(box, "find out $LEVI_HOME -type f"), "");
    }
}

Test(backup, replaces_an_earlier_one_but_nothing_else_unasked)
{
    AUTO_BOX struct sandbox *box = backed_up();
    sandbox_write(box, "notes", "Mine.");

    levi_ok(box, "backup", "old.db");
    expect_failure(levi(box, "backup", "notes"), 1, "use --force");
    expect_failure(levi(box, "backup", "--force", "."), 1, "not a regular file");
    expect_failure(levi(box, "backup", "no/such/folder"), 1, "No such file or directory");
    expect_failure(levi(box, "backup", "-"), 1, "name one");
    expect_same(sandbox_read(box, "notes"), "Mine.");

    levi_ok(box, "backup", "--force", "notes");
    save_prompt(box, "ada", "Third.");
    levi_ok(box, "restore", "notes");
    expect_same(saved_prompt(box, "ada"), "Second.\n");
}

Test(backup, a_store_that_has_gone_does_not_replace_its_backup)
{
    AUTO_BOX struct sandbox *box = backed_up();
    const char *before = shell_ok(box, "cksum *");

    shell_ok(box, "rm -r $LEVI_HOME");
    expect_failure(levi(box, "backup", "old.db"), 1, "there is no store");
    shell_ok(box, "test ! -e $LEVI_HOME && mkdir $LEVI_HOME && : >$LEVI_HOME/levi.db");
    expect_failure(levi(box, "backup", "--force", "old.db"), 1, "there is no store");

    expect_same(shell_ok(box, "cksum *"), before);
}

Test(backup, never_goes_over_the_store)
{
    AUTO_BOX struct sandbox *box = backed_up();
    shell_ok(box, "ln -s $LEVI_HOME/levi.db soft; ln $LEVI_HOME/levi.db hard; ln -s $LEVI_HOME in");
    const char *before = store_bytes(box);

    for (const char *const *name =
             WORDS("soft", "hard", "in/levi.db", "in/levi.db-wal", "in/levi.db-journal");
         *name; name++)
        expect_failure(levi(box, "backup", "--force", *name), 1, "the store itself");
    expect_failure(levi(box, "restore", "soft"), 1, "the store itself");

    expect_same(store_bytes(box), before);
}

Test(backup, one_that_does_not_fit_leaves_the_earlier_one)
{
    AUTO_BOX struct sandbox *box = backed_up();
    const char *before = shell_ok(box, "cksum *");

    expect_failure(sandbox_shell(box, "ulimit -f 80; levi backup old.db"), 1, "limit on file size");

    expect_same(shell_ok(box, "cksum *"), before);
}

Test(restore, keeps_a_copy_that_undoes_it)
{
    AUTO_BOX struct sandbox *box = backed_up();

    const char *said = levi_ok(box, "restore", "old.db");

    expect_same(saved_prompt(box, "ada"), "First.\n");
    expect_contains(said, kept_copy(box));
    levi_ok(box, "restore", kept_copy(box));
    expect_same(saved_prompt(box, "ada"), "Second.\n");
    expect_rows(box, "PRAGMA journal_mode", "wal");
}

Test(restore, refuses_a_bad_file_and_changes_nothing)
{
    static const char *const cases[][2] = {
        {"true", "No such file"},
        {"mkdir bad", "not a regular file"},
        {": >bad", "it is empty"},
        {"echo 'type: persona' >bad", "is not a levi backup"},
        {"head -c 20000 old.db >bad", "damaged"},
        {"cp old.db bad; yes | dd of=bad bs=4096 seek=10 count=1 conv=notrunc", "damaged"},
        {"cp old.db bad; printf '\\7' | dd of=bad bs=1 seek=63 conv=notrunc", "from a newer levi"},
        {"cp old.db bad; printf them | dd of=bad bs=1 seek=68 conv=notrunc", "not a levi store"},
    };
    AUTO_BOX struct sandbox *box = backed_up();
    const char *before = store_bytes(box);

    for (size_t i = 0; i < COUNT(cases); i++) {
        shell_ok(box, "rm -rf bad; %s", cases[i][0]);
        struct program *restore = levi(box, "restore", "bad");
        expect_failure(restore, 1, cases[i][1]);
        expect_contains(restore->err, "nothing was changed");
    }

    expect_same(store_bytes(box), before);
    expect_same(shell_ok(box, "ls $LEVI_HOME"), "levi.db\n");
}

Test(restore, moves_an_unusable_store_aside_byte_for_byte)
{
    static const char *const harms[] = {
        "yes | dd of=levi.db bs=64 count=1 conv=notrunc",
        "yes | dd of=levi.db bs=4096 seek=10 count=1 conv=notrunc",
        "dd if=/dev/null of=levi.db bs=4096 seek=9",
        "printf '\\7' | dd of=levi.db bs=1 seek=63 conv=notrunc",
    };
    AUTO_BOX struct sandbox *box = backed_up();
    for (size_t i = 0; i < COUNT(harms); i++) {
        save_prompt(box, "ada", "Second.");
        const char *before =
            shell_ok(box, "cd $LEVI_HOME; rm -f before-*; %s; cksum <levi.db", harms[i]);

        const char *said = levi_ok(box, "restore", "old.db");

        expect_contains(said, kept_copy(box));
        expect_same(shell_ok(box, "cksum <%s", kept_copy(box)), before);
        expect_same(saved_prompt(box, "ada"), "First.\n");
        expect_rows(box, "PRAGMA integrity_check", "ok");
    }
}

Test(restore, keeps_a_draft_whose_base_it_takes_away)
{
    AUTO_BOX struct sandbox *box = backed_up();
    levi_ok(box, "call", "--persona", "ada", "set_persona_field",
            "{\"field\": \"description\", \"value\": \"A poet\"}");

    levi_ok(box, "restore", "old.db");
    /* Revision 2 is now another body than the one that the draft grew from. */
    save_prompt(box, "ada", "Third.");

    expect_ok(save_called(box, "ada"));
    expect_same(saved_prompt(box, "ada"), "Third.\n");
    expect_contains(levi_ok(box, "show", "persona", "ada"), "A poet");
}

Test(restore, a_reply_under_way_does_not_write_into_the_restored_store)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    mock_say(box->mock, "The old answer.");
    levi_ok(box, "ask", "The old question");
    levi_ok(box, "backup", "old.db");
    const char *before = sandbox_query(box, "SELECT * FROM messages");
    shell_ok(box, "rm -r $LEVI_HOME");
    int chat = mock_say_paused(box->mock, "Under the same ", "row id.");
    struct program *ask = levi_start(box, NULL, "ask", "Hello");
    expect_output(ask, "Under the same");

    levi_ok(box, "restore", "old.db");
    mock_release(box->mock, chat);

    expect_contains(expect_failure(ask, 1, "restored or moved meanwhile"), "row id.");
    expect_rows(box, "SELECT * FROM messages", before);
}
