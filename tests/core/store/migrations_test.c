#include "core/store/migrations.h"

#include "core/store/backup.h"
#include "core/store/db.h"
#include "core/store/dbfile.h"
#include "tests/support/faults.h"

#define ADD_COLUMN "ALTER TABLE documents ADD later; UPDATE documents SET later = upper(name)"
#define MIGRATED "SELECT later FROM documents WHERE name = 'ada'"

/* This process plays a later release, with one more step. */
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
    struct restoration restoration = {0};
    cr_assert(backup_restore(sandbox_format(box, "%s/old.db", box->home), &restoration, &err), "%s",
              err.text);
    expect_same(sandbox_query(box, MIGRATED), "ADA");
    expect_same(shell_ok(box, "cksum old.db"), before);
}

static int run_statement(void *db, int count, char **values, char **names)
{
    expect_same(dbfile_run(db, values[0]).reason, "");
    return 0;
}

/* Writes first.db by the first step alone, with the store's rows, and makes it the store. */
static void make_first_format(struct sandbox *box)
{
    AUTO_BUF struct buf sql = {0};
    buf_format(&sql,
               "PRAGMA page_size=2048; %s; PRAGMA user_version=1; PRAGMA application_id=%d;"
               "ATTACH '%s/levi.db' AS now;",
               migrations.steps[0], DBFILE_APPLICATION, box->levi_home);
    sqlite3 *db = NULL;
    sqlite3_open(sandbox_format(box, "%s/first.db", box->home), &db);
    expect_same(dbfile_run(db, sql.data).reason, "");
    /* Only the columns that the first format had, whatever later ones add. */
    sqlite3_exec(db,
                 "SELECT format('INSERT INTO main.%s SELECT %s FROM now.%s', t.name,"
                 " group_concat(c.name), t.name) FROM main.sqlite_schema t,"
                 " pragma_table_info(t.name, 'main') c WHERE t.type = 'table'"
                 " AND t.name NOT LIKE 'sqlite%' GROUP BY t.name",
                 run_statement, db, NULL);
    sqlite3_close(db);
    expect_ok(sandbox_shell(box, "rm $LEVI_HOME/levi.db*; cp first.db $LEVI_HOME/levi.db"));
}

Test(migrations, a_store_and_a_backup_of_the_first_format_open_whole)
{
    static const char all[] =
        "SELECT r.title, c.title, s.tokens, s.model, d.requests, h.answer, value FROM runs r,"
        " conversations c, spend s, spend_days d, holds h, state WHERE r.id = 1 AND key = 'kept'";
    AUTO_BOX struct sandbox *box = sandbox_open();
    mock_say(box->mock, "From before.");
    levi_ok(box, "ask", "Hello.");
    sandbox_query(box, "INSERT INTO state VALUES('kept', 7)");
    sandbox_query(box, "INSERT INTO holds VALUES(NULL, 1, 'gone', 0, 'save_map', '{}', 'yes')");
    const char *before = sandbox_query(box, all);
    expect_contains(before, "Hello.|Hello.|");
    make_first_format(box);

    for (int restored = 0; restored < 2; restored++) {
        expect_contains(levi_ok(box, "export", "conversation", "1"), "From before.");
        expect_same(sandbox_query(box, all), before);
        levi_ok(box, "call", "--persona", "guide", "acquire",
                "{\"key\": \"k\", \"text\": \"New.\"}");
        levi_ok(box, "restore", "first.db");
    }
}
