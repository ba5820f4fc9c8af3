#include "tests/support/sandbox.h"

static void put(struct sandbox *box, const char *yaml)
{
    expect_ok(levi_piped(box, yaml, "import", "--replace", "--trust", "-"));
}

static struct sandbox *with_ada(void)
{
    struct sandbox *box = sandbox_open();
    put(box, "{type: persona, name: ada, prompt: One.}");
    return box;
}

#define export_ada(box, ...) levi(box, "export", "persona", "ada", __VA_ARGS__)
#define edit_ada(box) put(box, "{type: persona, name: ada, prompt: Two.}")

Test(export, only_force_overwrites_what_we_have_not_seen)
{
    AUTO_BOX struct sandbox *box = with_ada();
    expect_ok(export_ada(box, "-o", "new/a.yaml"));
    edit_ada(box);
    expect_ok(export_ada(box, "-o", "new/a.yaml"));
    expect_contains(sandbox_read(box, "new/a.yaml"), "Two.");

    sandbox_write(box, "new/a.yaml", "Mine.");
    expect_failure(export_ada(box, "-o", "new/a.yaml"), 1, "--force");
    expect_same(sandbox_read(box, "new/a.yaml"), "Mine.");

    expect_ok(export_ada(box, "-o", "new/a.yaml", "--force"));
    expect_same(expect_ok(sandbox_shell(box, "cat new/*")), expect_ok(export_ada(box, "-o", "-")));
}

Test(export, a_file_of_several_documents_is_not_overwritten_by_one)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    sandbox_write(box, "f.yaml", "{type: persona, name: ada}\n---\n{type: map, name: m}");
    levi_ok(box, "import", "f.yaml");

    expect_failure(export_ada(box, "-o", "f.yaml"), 1, "--force");
}

Test(export, not_even_force_overwrites_a_picture_or_a_folder)
{
    AUTO_BOX struct sandbox *box = with_ada();
    sandbox_write(box, "d/ada.png", "\x89PNG\r\n\x1a\n");

    expect_failure(export_ada(box, "-o", "d/ada.png", "--force"), 1, "not a text file");
    expect_failure(export_ada(box, "-o", "d"), 1, "not a text file");
}

Test(export, an_empty_file_has_nothing_to_lose)
{
    AUTO_BOX struct sandbox *box = with_ada();
    sandbox_write(box, "tmp", "");

    expect_ok(export_ada(box, "-o", "tmp"));
}

Test(export, a_link_stays_a_link_and_is_the_same_file_as_its_target)
{
    AUTO_BOX struct sandbox *box = with_ada();
    expect_ok(sandbox_shell(box, "mkdir d && ln -s real/a.yaml d/link.yaml"));

    expect_ok(export_ada(box, "-o", "d/link.yaml"));
    edit_ada(box);
    expect_ok(export_ada(box, "-o", "d/real/a.yaml"));
    put(box, "{type: persona, name: ada, prompt: Three.}");
    expect_ok(export_ada(box, "-o", "d/link.yaml"));

    expect_contains(expect_ok(sandbox_shell(box, "test -L d/link.yaml && cat d/real/*")), "Three.");
}

Test(export, a_file_keeps_its_line_ends_and_its_mode)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    sandbox_write(box, "a.yaml", "type: persona\r\nname: ada\r\n");
    expect_ok(sandbox_shell(box, "chmod 640 a.yaml && levi import a.yaml"));
    edit_ada(box);

    expect_ok(export_ada(box, "-o", "a.yaml"));

    expect_contains(sandbox_read(box, "a.yaml"), "Two.\r\n");
    expect_contains(expect_ok(sandbox_shell(box, "ls -l a.yaml")), "-rw-r-----");
    expect_ok(export_ada(box, "--check", "a.yaml"));
}

Test(export, check_fails_for_a_missing_or_stale_file_and_writes_nothing)
{
    AUTO_BOX struct sandbox *box = with_ada();
    expect_failure(export_ada(box, "--check", "a.yaml"), 1, "a.yaml is missing");
    expect_ok(export_ada(box, "-o", "a.yaml"));
    expect_ok(export_ada(box, "--check", "a.yaml"));

    edit_ada(box);

    expect_failure(export_ada(box, "--check", "a.yaml"), 1, "a.yaml is out of date");
    expect_contains(sandbox_read(box, "a.yaml"), "One.");
}

Test(export, a_known_file_keeps_its_format_without_as)
{
    AUTO_BOX struct sandbox *box = with_ada();
    expect_ok(export_ada(box, "--as", "character-card", "-o", "ada.json"));
    edit_ada(box);

    expect_ok(export_ada(box, "-o", "ada.json"));

    expect_ok(export_ada(box, "--as", "character-card", "--check", "ada.json"));
}

Test(export, it_says_what_is_lost_and_drops_a_restriction_only_by_force)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    put(box, "{type: map, name: m, capabilities: {mode: deny, tools: [save_persona]}}\n---\n"
             "{type: persona, name: ada, prompt: One., maps: [m], max_steps: 3}");

    expect_failure(export_ada(box, "--as", "character-card", "-o", "a"), 1, "tool restrictions");
    cr_assert_null(sandbox_read(box, "a"));

    struct program *forced = export_ada(box, "--as", "character-card", "--force");
    expect_contains(expect_ok(forced), "One.");
    expect_contains(forced->err, "cannot express max_steps");
}

Test(export, everything_imports_back_identically_under_any_names)
{
    AUTO_BOX struct sandbox *box = with_ada();
    put(box, "{type: map, name: ../a b, rules: [{id: r, kind: must, text: 'no', why: '1.10'}]}\n"
             "---\n{type: map, name: ../a-b}\n---\n{type: map, name: vendor}\n---\n"
             "{type: persona, name: Ada, prompt: \" a\\r\\n---\\nb \\n\\n\", maps: [../a b]}");

    expect_ok(sandbox_shell(box, "levi export --all one && export LEVI_HOME=$HOME/other &&"
                                 "levi import one && levi export --all two && diff -r one two"));

    expect_same(expect_ok(sandbox_shell(box, "find one -name '[-.]*'")), "");
    expect_lacks(levi_ok(box, "import", "two"), "created");
}

Test(export, everything_removes_only_its_own_leftovers)
{
    AUTO_BOX struct sandbox *box = with_ada();
    sandbox_write(box, "d/personas/team.yaml", "{type: persona, name: bob}");
    sandbox_write(box, "d/maps/m.yaml", "# Mine.\n{type: map, name: m}");
    levi_ok(box, "import", "d");
    sandbox_query(box, "DELETE FROM documents WHERE name = 'm'");
    levi_ok(box, "export", "--all", "d");
    expect_ok(export_ada(box, "-o", "d/personas/backup.yaml"));
    sandbox_query(box, "DELETE FROM documents WHERE name IN ('ada', 'bob')");
    put(box, "{type: persona, name: bob, prompt: Another.}");

    levi_ok(box, "export", "--all", "d");

    cr_assert_null(sandbox_read(box, "d/personas/ada.yaml"));
    expect_contains(sandbox_read(box, "d/personas/bob.yaml"), "Another.");
    expect_contains(sandbox_read(box, "d/personas/backup.yaml"), "One.");
    expect_contains(sandbox_read(box, "d/personas/team.yaml"), "bob");
    expect_contains(sandbox_read(box, "d/maps/m.yaml"), "Mine.");
}

Test(export, everything_leaves_an_edited_file_and_writes_the_rest)
{
    AUTO_BOX struct sandbox *box = with_ada();
    sandbox_write(box, "d/personas/ada.yaml", "Mine.");

    expect_failure(levi(box, "export", "--all", "d"), 1, "ada.yaml has changed");

    expect_same(sandbox_read(box, "d/personas/ada.yaml"), "Mine.");
    expect_contains(sandbox_read(box, "d/personas/guide.yaml"), "name: guide");
}

Test(export, a_file_is_up_to_date_until_what_was_made_from_it_changes)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    static const char file[] = ".claude/agents/ada.md";
    static const char text[] = "---\ntools:   Read\nname: 'ada'\n---\nOne.";
    sandbox_write(box, file, text);
    levi_ok(box, "import", file);
    expect_ok(export_ada(box, "--as", "claude-agent", "--check", file));
    expect_ok(export_ada(box, "--as", "claude-agent", "-o", file));
    expect_same(sandbox_read(box, file), text);
    edit_ada(box);
    expect_failure(export_ada(box, "--as", "claude-agent", "--check", file), 1, "out of date");
}

Test(export, comments_in_our_yaml_stay_by_their_values_after_an_edit)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    sandbox_write(
        box, "m.yaml",
        "\xef\xbb\xbf# Café\r\ntype: map\r\nname: m # Short\r\n"
        "description: | # Literal\r\n  One # of\r\n  two.\r\nrules:\r\n"
        "  # Of A\r\n  - {kind: must, text: A.}\r\n  - {kind: must, text: Gone.} # Of the gone\r\n"
        "  - kind: must\r\n    # Of B\r\n    text: B.\r\n# End\r\n");
    levi_ok(box, "import", "m.yaml");
    expect_ok(levi_piped(box,
                         "{type: map, name: m, description: \"One # of\\nthree.\\n\", rules: "
                         "[{id: b, kind: never, text: B.}, {id: a, kind: must, text: A.}]}",
                         "import", "--replace", "-"));
    const char *saved = levi_ok(box, "show", "map", "m");

    expect_contains(levi(box, "export", "map", "m", "-o", "m.yaml")->err, "wrote m.yaml");

    const char *const parts[] = {"# Café\r\ntype: map\r\nname: m  # Short\r\n",
                                 "|  # Literal\r\n  One # of\r\n  three.",
                                 "# Of the gone\r\nrules:",
                                 "    # Of B\r\n    text: B.",
                                 "  # Of A\r\n  - id: a",
                                 "# End\r\n"};
    for (size_t i = 0; i < COUNT(parts); i++)
        expect_contains(sandbox_read(box, "m.yaml"), parts[i]);
    levi_ok(box, "export", "map", "m", "--check", "m.yaml");
    expect_contains(levi(box, "export", "map", "m", "-o", "m.yaml")->err, "up to date");
    levi_ok(box, "import", "m.yaml");
    expect_same(levi_ok(box, "show", "map", "m"), saved);
}
