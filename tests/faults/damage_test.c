#include "tests/support/faults.h"

static const char *const commands[] = {
    "levi list personas",
    "echo '{type: persona, name: new}' | levi import -",
    "levi call --map incident --yes save_map",
    "levi ask Hello",
    "levi backup out.db",
};

static struct sandbox *harmed(const char *harm)
{
    struct sandbox *box = sandbox_open();
    save_prompt(box, "ada", "Hello.");
    shell_ok(box, "cd $LEVI_HOME; %s", harm);
    return box;
}

static void expect_all_refused(struct sandbox *box, const char *reason, const char *remedy)
{
    const char *before = store_bytes(box);
    for (size_t i = 0; i < COUNT(commands); i++) {
        struct program *program = sandbox_shell(box, commands[i]);
        expect_failure(program, 1, reason);
        expect_contains(program->err, remedy);
    }
    expect_contains(expect_failure(levi(box, "doctor"), 1, ""), reason);
    AUTO_HUD struct hud *hud = levi_on_tty(box, 200, 24);
    expect_exit(hud, 1);
    expect_wrapped(hud, reason);
    expect_same(store_bytes(box), before);
    cr_assert_null(sandbox_read(box, "out.db"));
}

Test(damage, a_broken_header_or_a_truncated_file_is_left_alone)
{
    static const char *const harms[] = {
        "yes | dd of=levi.db bs=8 count=1 conv=notrunc",
        "yes | dd of=levi.db bs=1 seek=16 count=8 conv=notrunc",
        "dd if=/dev/null of=levi.db bs=1 seek=1",
        "dd if=/dev/null of=levi.db bs=1 seek=60",
        "dd if=/dev/null of=levi.db bs=4096 seek=9",
    };
    for (size_t i = 0; i < COUNT(harms); i++) {
        AUTO_BOX struct sandbox *box = harmed(harms[i]);
        expect_all_refused(box, "is damaged, and was left as it is", "levi restore FILE");
    }
}

Test(damage, an_emptied_file_keeps_its_wal)
{
    AUTO_BOX struct sandbox *box = harmed("true");
    draft_prompt(box, "ada", "Only in the WAL.");
    shell_ok(box, "cd $LEVI_HOME; test -s levi.db-wal && : >levi.db");
    expect_all_refused(box, "is damaged", "levi restore FILE");
}

Test(damage, no_save_is_written_around_a_bad_page_wherever_it_is)
{
    AUTO_BOX struct sandbox *box = harmed("cp levi.db $HOME/sound.db");
    long pages = strtol(sandbox_query(box, "PRAGMA page_count"), NULL, 10);
    const char *size = sandbox_query(box, "PRAGMA page_size");
    cr_assert_gt(pages, 20);

    for (long page = 1; page < pages; page += 3) {
        shell_ok(box,
                 "cd $LEVI_HOME; rm -f levi.db*; cp $HOME/sound.db levi.db;"
                 "yes | dd of=levi.db bs=%s seek=%ld count=1 conv=notrunc",
                 size, page);
        const char *before = store_bytes(box);
        expect_failure(sandbox_shell(box, commands[1]), 1, "is damaged");
        expect_failure(levi(box, "backup", "out.db"), 1, "is damaged");
        expect_same(store_bytes(box), before);
    }
}

Test(damage, in_the_hud_it_refuses_the_save_and_the_documents_can_still_be_got_out)
{
    AUTO_BOX struct sandbox *box = harmed("true");
    const char *page =
        sandbox_query(box, "SELECT rootpage - 1 FROM sqlite_master WHERE name = 'blobs'");
    shell_ok(box, "yes | dd of=$LEVI_HOME/levi.db bs=%s seek=%s count=1 conv=notrunc",
             sandbox_query(box, "PRAGMA page_size"), page);
    const char *before = shell_ok(box, "cksum $LEVI_HOME/levi.db");
    AUTO_HUD struct hud *hud = hud_on(box, "ada");

    append_to_prompt(hud, " Rhyme.");
    press(hud, "ctrl+s");

    expect_wrapped(hud, "is damaged");
    expect_text(hud, "1 draft");
    hud_close(&hud);
    levi(box, "export", "--all", "out");
    expect_contains(sandbox_read(box, "out/personas/ada.yaml"), "Hello.");
    expect_same(shell_ok(box, "cksum $LEVI_HOME/levi.db"), before);
}

Test(damage, someone_elses_database_is_left_alone)
{
    static const char *const others[] = {
        "CREATE TABLE theirs(a)",
        "PRAGMA journal_mode=WAL; CREATE TABLE theirs(a)",
        "CREATE TABLE documents(a); PRAGMA user_version=1",
        "PRAGMA application_id=7",
    };
    for (size_t i = 0; i < COUNT(others); i++) {
        AUTO_BOX struct sandbox *box = harmed("rm levi.db*; : >levi.db");
        sandbox_query(box, others[i]);
        expect_all_refused(box, "is not a levi store", "move it away");
    }
}

Test(damage, a_newer_store_is_left_alone_even_where_its_journal_would_change)
{
    AUTO_BOX struct sandbox *box = harmed("true");
    sandbox_query(box, "PRAGMA user_version = 999");
    expect_all_refused(box, "is from a newer levi", "upgrade levi");
    shell_ok(box, ": >$LEVI_HOME/shared");
    expect_all_refused(box, "is from a newer levi", "upgrade levi");
}

Test(damage, an_open_hud_stops_writing_once_a_newer_levi_has_migrated)
{
    AUTO_BOX struct sandbox *box = harmed("true");
    AUTO_HUD struct hud *hud = hud_on(box, "ada");
    sandbox_query(box, "PRAGMA user_version = 999");
    const char *before = store_bytes(box);

    append_to_prompt(hud, " Rhyme.");
    press(hud, "ctrl+s");

    expect_wrapped(hud, "is from a newer levi");
    expect_text(hud, "1 draft");
    hud_close(&hud);
    expect_same(store_bytes(box), before);
}
