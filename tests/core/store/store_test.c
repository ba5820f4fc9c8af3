#include "tests/core/docs/scratch.h"

/* Makes the store look as if another release's starters had filled it. */
static void age_starters(struct sandbox *box)
{
    sandbox_query(box, "DELETE FROM state");
    sandbox_query(box, "UPDATE seeds SET hash = 1");
}

Test(store, files_are_for_the_owner_alone)
{
    AUTO_BOX struct sandbox *box = sandbox_open();

    const char *loose = expect_ok(sandbox_shell(
        box, "umask 0; export LEVI_HOME=$HOME/a/b; levi call --map incident list_rules >/dev/null;"
             "find a -name levi.db; find a -type d ! -perm 700; find a -type f ! -perm 600"));

    expect_same(loose, "a/b/levi.db\n");
}

Test(store, a_newer_one_is_left_alone)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    levi_ok(box, "list", "maps");
    sandbox_query(box, "PRAGMA user_version = 999");
    const char *before = expect_ok(sandbox_shell(box, "cksum $LEVI_HOME/levi.db"));

    expect_failure(levi(box, "list", "maps"), 1, "from a newer levi");

    expect_same(expect_ok(sandbox_shell(box, "cksum $LEVI_HOME/levi.db")), before);
}

Test(store, a_damaged_one_is_left_alone)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    sandbox_set(box, "LEVI_HOME", box->home);
    sandbox_write(box, "levi.db", "This was never a database.");

    expect_failure(levi(box, "list", "maps"), 1, "damaged, and was left as it is");
    expect_contains(expect_failure(levi(box, "doctor"), 1, ""), "fail  store");

    expect_same(sandbox_read(box, "levi.db"), "This was never a database.");
}

Test(store, first_starts_at_once_make_one_set_of_starters)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    struct program *programs[8];
    for (size_t i = 0; i < COUNT(programs); i++)
        programs[i] = levi_start(box, NULL, "list", "personas");

    for (size_t i = 0; i < COUNT(programs); i++)
        expect_contains(expect_ok(programs[i]), "guide");

    expect_rows(box, "SELECT count(*) = (SELECT count(*) FROM documents) FROM revisions", "1");
}

Test(starters, hydrating_again_changes_nothing)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    const char *before = levi_ok(box, "list", "personas", "--json");
    sandbox_query(box, "DELETE FROM state");

    expect_same(levi_ok(box, "list", "personas", "--json"), before);
}

Test(starters, an_untouched_one_is_updated_and_a_changed_one_is_kept)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    const char *shipped = levi_ok(box, "show", "persona", "tutor");
    sandbox_query(box, "UPDATE revisions SET body = json_set(body, '$.prompt', 'Old.')"
                       " WHERE document = (SELECT id FROM documents WHERE name = 'tutor')");
    expect_ok(
        levi_piped(box, "{type: persona, name: guide, prompt: Mine.}", "import", "--replace", "-"));
    age_starters(box);

    expect_same(levi_ok(box, "show", "persona", "tutor"), shipped);
    expect_same(levi_ok(box, "compile", "persona", "guide"), "Mine.\n");
}

Test(starters, none_comes_back_after_a_rename_or_a_delete)
{
    AUTO_SCRATCH struct sandbox *box = scratch_open();
    levi_ok(box, "list", "maps");
    struct doc *map = doc_find(map_type, "safe-shell", NULL);
    scratch_set(map, "name", "'mine'", BY_OPERATOR);
    scratch_save(map);
    cr_assert(save_deletion(doc_find(persona_type, "tutor", NULL), NULL));
    age_starters(box);

    expect_lacks(levi_ok(box, "list", "maps"), "safe-shell");
    expect_lacks(levi_ok(box, "list", "personas"), "tutor");
    expect_contains(levi_ok(box, "show", "persona", "shell"), "maps: [mine]");
}
