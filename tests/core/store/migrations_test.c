/* This process plays a later release, whose last step the test supplies. */
#include "core/store/migrations.h"

#include "core/store/backup.h"
#include "core/store/db.h"
#include "tests/support/faults.h"

#define ADD_COLUMN "ALTER TABLE documents ADD later; UPDATE documents SET later = upper(name)"
#define MIGRATED "SELECT later FROM documents WHERE name = 'ada'"

static struct sandbox *become_later(const char *step)
{
    static const char *steps[64];
    struct sandbox *box = sandbox_open();
    save_prompt(box, "ada", "Hello.");
    levi_ok(box, "backup", "old.db");
    setenv("LEVI_HOME", box->levi_home, 1);
    memcpy(steps, migrations.steps, (size_t)migrations.count * sizeof *steps);
    steps[migrations.count++] = step;
    migrations.steps = steps;
    return box;
}

Test(migrations, an_earlier_store_takes_each_step_once_and_its_release_then_leaves_it_alone)
{
    AUTO_BOX struct sandbox *box = become_later(ADD_COLUMN);
    for (int start = 0; start < 2; start++) {
        struct error err;
        cr_assert(db_open(&err), "%s", err.text);
        db_close();
    }
    expect_same(sandbox_query(box, MIGRATED), "ADA");
    expect_failure(levi(box, "list", "maps"), 1, "from a newer levi");
}

Test(migrations, a_step_that_fails_changes_nothing)
{
    AUTO_BOX struct sandbox *box = become_later(ADD_COLUMN "; DELETE FROM absent");
    struct error err;
    cr_assert_not(db_open(&err));
    expect_contains(err.text, "no such table");
    expect_lacks(sandbox_query(box, "SELECT sql FROM sqlite_master"), "later");
    expect_same(saved_prompt(box, "ada"), "Hello.\n");
}

Test(migrations, an_earlier_backup_takes_them_on_its_way_in_and_is_left_as_it_was)
{
    AUTO_BOX struct sandbox *box = become_later(ADD_COLUMN);
    const char *before = shell_ok(box, "rm -r $LEVI_HOME; cksum old.db");
    struct error err;
    AUTO_FREE char *kept = NULL;
    cr_assert(
        backup_restore(sandbox_format(box, "%s/old.db", box->home), &kept, &(size_t){0}, &err),
        "%s", err.text);
    expect_same(sandbox_query(box, MIGRATED), "ADA");
    expect_same(shell_ok(box, "cksum old.db"), before);
}
