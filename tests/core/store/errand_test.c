#include "core/store/errand.h"

#include "core/store/db.h"
#include "core/store/db_parts.h"
#include "core/store/peers.h"
#include "tests/support/sandbox.h"

static struct sandbox *open_store(void)
{
    struct sandbox *box = sandbox_open();
    levi_ok(box, "list", "maps");
    setenv("LEVI_HOME", box->levi_home, 1);
    cr_assert(db_open(NULL));
    return box;
}

static void write_one(void *context)
{
    db_run("INSERT INTO state VALUES('one', 1)");
}

static void set(void *flag)
{
    *(bool *)flag = true;
}

static void run_to_end(loop_fn *work)
{
    bool done = false;
    errand_run(work, set, &done);
    loop_run(&done);
}

Test(errand, its_writes_and_its_failures_reach_the_loop)
{
    AUTO_BOX struct sandbox *box = open_store();
    run_to_end(write_one);
    cr_assert_eq(db_state("one"), 1);
    expect_rows(box, "SELECT value FROM state WHERE key = 'one'", "1");
    cr_assert_null(db_trouble());
    run_to_end(write_one);
    expect_contains(db_trouble(), "UNIQUE");
    db_close();
}

Test(errand, writes_nothing_to_a_store_that_was_restored_meanwhile)
{
    AUTO_BOX struct sandbox *box = open_store();
    levi_ok(box, "backup", "old.db");
    levi_ok(box, "restore", "old.db");
    run_to_end(write_one);
    expect_contains(db_trouble(), "restored or moved");
    cr_assert_eq(db_state("one"), 0);
    db_close();
}

static void find_damage(void *context)
{
    db_heed((struct dbfault){DBFAULT_DAMAGED, "is damaged"});
}

Test(errand, damage_that_it_finds_locks_only_the_store_that_it_read)
{
    AUTO_BOX struct sandbox *box = open_store();
    bool done = false;
    errand_run(find_damage, set, &done);
    cr_assert(db_reopen(NULL));
    loop_run(&done);
    write_one(NULL);
    expect_rows(box, "SELECT value FROM state WHERE key = 'one'", "1");
    run_to_end(find_damage);
    cr_assert_not(db_writable(NULL));
    db_close();
}

Test(errand, its_failure_does_not_overwrite_one_that_the_loop_is_showing)
{
    AUTO_BOX struct sandbox *box = open_store();
    sandbox_query(box, "INSERT INTO state VALUES('one', 1)");
    db_note_trouble("the loop's own");
    const char *shown = db_trouble();
    run_to_end(write_one);
    expect_same(shown, "the loop's own");
    expect_contains(db_trouble(), "UNIQUE");
    db_close();
}

Test(errand, folds_the_wal_of_a_process_that_listens)
{
    enum { BYTES = 600 << 10 };
    AUTO_BOX struct sandbox *box = open_store();
    bool poked = false;
    peers_listen(set, &poked);
    db_run("INSERT INTO state VALUES('large', zeroblob(?))", DB_INT(BYTES));
    errand_wait();
    cr_assert_gt(dbfile_size(box->levi_home, "/" DB_FILE), BYTES);
    write_one(NULL);
    cr_assert_lt(dbfile_size(box->levi_home, "/" DB_FILE "-wal"), BYTES);
    db_close();
}
