/* Eight processes at once. */
#include "tests/panels/desk.h"
#include "tests/support/faults.h"

enum { CROWD = 8 };

/* Runs `line` in eight shells at once, with $n from 0 to 7. */
static void all_at_once(struct sandbox *box, const char *line)
{
    struct program *shells[CROWD];
    for (int i = 0; i < CROWD; i++)
        shells[i] = program_start(box, NULL, "/bin/sh",
                                  WORDS("-ec", sandbox_format(box, "n=%d; %s", i, line)));
    for (int i = 0; i < CROWD; i++)
        expect_ok(shells[i]);
}

static void import_from_the_first_start(struct sandbox *box)
{
    all_at_once(box, "for i in 1 2 3; do printf '%s\\n---\\n%s\\n'"
                     " \"{type: persona, name: own$n, prompt: Take $i.}\""
                     " \"{type: persona, name: common, prompt: Take $i by $n.}\""
                     " | levi import --replace -; done");

    expect_rows(box, "SELECT count(*) FROM documents WHERE name LIKE 'own_' AND revision = 3", "8");
    expect_revision(box, "common", 3 * CROWD);
    expect_rows(box, "SELECT count(*) FROM revisions WHERE author = 'starter'",
                sandbox_query(box, "SELECT count(*) FROM seeds"));
    expect_rows(box, "PRAGMA integrity_check", "ok");
}

Test(crowd, imports_from_the_first_start_lose_nothing)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    import_from_the_first_start(box);
}

Test(crowd, nor_do_they_with_a_rollback_journal)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    shell_ok(box, "mkdir $LEVI_HOME; : >$LEVI_HOME/shared");
    import_from_the_first_start(box);
    expect_rows(box, "PRAGMA journal_mode", "delete");
}

Test(crowd, calls_from_the_first_start_add_every_rule)
{
    AUTO_BOX struct sandbox *box = sandbox_open();

    /* Calls share one draft, so another's save may have taken this one's rule along. */
    all_at_once(box,
                "levi call --map incident add_rules"
                " '{\"rules\": [{\"kind\": \"must\", \"text\": \"Rule'$n'.\", \"why\": \"So.\"}]}';"
                "levi call --map incident --yes save_map || :;"
                "levi show map incident | grep \"Rule$n\"");

    for (int i = 0; i < CROWD; i++)
        expect_contains(saved(box, "map", "incident"), sandbox_format(box, "Rule%d.", i));
    expect_same(levi_ok(box, "diff"), "");
}

Test(crowd, huds_from_the_first_start_merge_their_saves_of_one_map)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    struct hud *huds[CROWD];
    for (int i = 0; i < CROWD; i++)
        huds[i] = levi_on_tty(box, 140, 44, "--map", "incident");
    for (int i = 0; i < CROWD; i++) {
        submit(hud_ready(huds[i]),
               sandbox_format(box,
                              "/add_rules {\"rules\": [{\"kind\": \"must\", \"text\": \"Rule%d.\","
                              " \"why\": \"So.\"}]}",
                              i));
        expect_text(huds[i], "1 draft");
    }

    for (int i = 0; i < CROWD; i++)
        press(huds[i], "ctrl+s");

    expect_revision(box, "incident", 1 + CROWD);
    for (int i = 0; i < CROWD; i++) {
        expect_contains(saved(box, "map", "incident"), sandbox_format(box, "Rule%d.", i));
        hud_close(&huds[i]);
    }
}

Test(crowd, a_save_during_a_restore_is_in_the_store_or_in_the_kept_copy)
{
    for (int shared = 0; shared < 2; shared++) {
        AUTO_BOX struct sandbox *box = sandbox_open();
        shell_ok(box, "mkdir $LEVI_HOME; : >$LEVI_HOME/%s", shared ? "shared" : "other");
        levi_ok(box, "list", "maps");
        levi_ok(box, "backup", "old.db");

        all_at_once(box, "for i in 1 2 3; do if [ $n = 0 ]; then levi restore old.db;"
                         " else echo \"{type: persona, name: p$n$i}\" | levi import - >>said || :;"
                         " fi; done");

        expect_same(shell_ok(box,
                             "levi list personas >found; for kept in $LEVI_HOME/before-*; do"
                             " LEVI_HOME=look levi restore $kept >&2;"
                             " LEVI_HOME=look levi list personas >>found; done; test -s said &&"
                             " while read -r a b name; do grep -q $name found || echo $name;"
                             " done <said"),
                    "");
    }
}
