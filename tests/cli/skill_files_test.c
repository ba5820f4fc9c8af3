/* Agent Skills folders, in and out. */
#include "tests/support/dice.h"
#include "tests/support/sandbox.h"

#define SKILL "---\nname: pdf\ndescription: Reads PDFs.\n---\n\nRun scripts/read.sh.\n"

#define shell_ok(box, line) expect_ok(sandbox_shell(box, line))

static struct sandbox *with_skill(void)
{
    struct sandbox *box = sandbox_open();
    sandbox_write(box, "pdf/SKILL.md", SKILL);
    sandbox_script(box, "pdf/scripts/read.sh", "echo read");
    sandbox_write(box, "pdf/notes.txt", "\xef\xbb\xbfone\r\ntwo ");
    sandbox_write(box, "pdf/empty", "");
    sandbox_write_bytes(box, "pdf/assets/logo.png", "\x89PNG\0\xff\xc0\x80", 8);
    return box;
}

static void edit_skill(struct sandbox *box, const char *files)
{
    const char *yaml = sandbox_format(
        box, "{type: skill, name: pdf, description: New., body: Text., files: [%s]}", files);
    expect_ok(levi_piped(box, yaml, "import", "--replace", "-"));
}

Test(skill_files, a_folder_comes_back_byte_for_byte)
{
    AUTO_BOX struct sandbox *box = with_skill();
    expect_contains(levi_ok(box, "import", "--dry-run", "pdf"), "base64: (12 characters, hash");
    expect_same(levi_ok(box, "import", "pdf"), "created skill pdf\n");
    expect_same(levi_ok(box, "import", "pdf/SKILL.md"), "unchanged skill pdf\n");
    levi_ok(box, "export", "skill", "pdf", "--as", "skill", "-o", "out/pdf");
    shell_ok(box, "diff -r pdf out/pdf && test -x out/pdf/scripts/read.sh && "
                  "test ! -x out/pdf/notes.txt");
    levi_ok(box, "export", "skill", "pdf", "--as", "skill", "--check", "out/pdf");
    levi_ok(box, "export", "skill", "pdf", "-o", ".claude/skills/");
    shell_ok(box, "diff -r pdf .claude/skills/pdf");
    expect_contains(levi(box, "export", "skill", "pdf", "--as", "skill")->err, "-o DIR");
}

Test(skill_files, any_bytes_survive_our_own_yaml_too)
{
    AUTO_BOX struct sandbox *box = with_skill();
    struct dice dice = {11};
    for (int i = 0; i < 100; i++) {
        AUTO_FREE char *text = dice_text(&dice, 12);
        AUTO_BUF struct buf bytes = {0};
        text_release(&bytes, text, strlen(text));
        if (!dice_roll(&dice, 4))
            buf_char(&bytes, (char)dice_roll(&dice, 256));
        sandbox_write_bytes(box, sandbox_format(box, "pdf/d%d/%d: #", i % 3, i), buf_text(&bytes),
                            bytes.length);
    }
    levi_ok(box, "import", "pdf");
    levi_ok(box, "export", "--all", "all");
    sandbox_set(box, "LEVI_HOME", sandbox_format(box, "%s/second", box->home));
    expect_contains(levi_ok(box, "import", "all/skills"), "created skill pdf");
    levi_ok(box, "export", "skill", "pdf", "--as", "skill", "-o", "out");
    shell_ok(box, "diff -r pdf out && test -x out/scripts/read.sh");
}

Test(skill_files, front_matter_that_has_no_field_is_written_again)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    sandbox_write(
        box, "notes/SKILL.md",
        "---\n# mine\ndescription: Use when: asked\nversion: 1.10\nuser-invocable: false\n"
        "allowed-tools: [Read]\nmetadata:\n  author: me\n---\nText.\n");
    levi_ok(box, "import", "notes");
    expect_same(levi_ok(box, "export", "skill", "notes", "--as", "skill"),
                "---\n# mine\nname: notes\ndescription: \"Use when: asked\"\nversion: \"1.10\"\n"
                "user-invocable: false\nallowed-tools: [Read]\nmetadata: {author: me}\n---\n\n"
                "Text.\n");
}

Test(skill_files, what_a_skill_bundles_is_no_agent_or_rule)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    const char *agent = "---\nname: grader\ndescription: Grades.\ntools: Read\n---\nGrade.\n";
    sandbox_write(box, "repo/.agents/skills/pdf/SKILL.md", SKILL);
    sandbox_write(box, "repo/.agents/skills/pdf/agents/grader.md", agent);
    sandbox_write(box, "repo/.agents/skills/pdf/AGENTS.md", "- Never guess.\n");
    sandbox_write(box, "repo/.agents/skills/pdf/forms/SKILL.md", "Fill in forms.\n");
    sandbox_write(box, "repo/.claude/agents/grader.md", agent);
    shell_ok(box,
             "mkdir repo/.claude/skills && ln -s ../../.agents/skills/pdf repo/.claude/skills");
    expect_same(levi_ok(box, "import", "repo"),
                "created skill pdf\ncreated skill forms\ncreated persona grader\n");
    expect_same(levi_ok(box, "import", "repo/.agents/skills/pdf"),
                "unchanged skill pdf\nunchanged skill forms\n");
    expect_failure(levi(box, "import", "repo/.claude"), 1, "leads out of the folder");
}

Test(skill_files, nothing_outside_the_folder_is_read)
{
    AUTO_BOX struct sandbox *box = with_skill();
    sandbox_write(box, "private/diary", "dear-diary");
    sandbox_write(box, "pdf/.env", "dear-diary");
    shell_ok(box,
             "cd pdf && ln -s ../private/diary out && ln -s ../private folder && mkfifo pipe &&"
             " ln -s .env keys && ln -s notes.txt inside && ln -s . loop");
    struct program *run = levi(box, "import", "pdf");
    expect_failure(run, 0, "out is left out: it is a link that leads out");
    expect_contains(run->err, "pipe is left out: it is not a regular file");
    const char *shown = levi_ok(box, "show", "skill", "pdf");
    expect_lacks(shown, "diary");
    expect_contains(shown, "path: inside");
    levi_ok(box, "export", "skill", "pdf", "--check", "pdf");

    shell_ok(box, "mkdir a b && ln -s ../private/diary a/SKILL.md && mkfifo b/SKILL.md");
    expect_failure(levi(box, "import", "a"), 1, "a/SKILL.md: it is a link that leads out");
    expect_failure(levi(box, "import", "b"), 1, "not a regular file");
}

Test(skill_files, past_a_limit_nothing_of_it_is_imported)
{
    AUTO_BOX struct sandbox *box = with_skill();
    shell_ok(box, "dd if=/dev/null of=pdf/big bs=1048576 seek=9");
    expect_failure(levi(box, "import", "pdf"), 1, "with big, its files are larger than the limit");
    shell_ok(box, "rm pdf/big && mkdir -p pdf/a/a/a/a/a/a/a/a/a/a/a/a/a/a/a/a/a");
    expect_failure(levi(box, "import", "pdf"), 1, "deeper than the limit of 16");
    shell_ok(box, "rm -r pdf/a && cd pdf && touch $(seq 1000)");
    expect_failure(levi(box, "import", "pdf"), 1, "more files than the limit of 1000");
    expect_rows(box, "SELECT count(*) FROM documents WHERE type = 'skill'", "0");
}

Test(skill_files, a_change_to_a_bundled_file_alone_is_a_change)
{
    AUTO_BOX struct sandbox *box = with_skill();
    levi_ok(box, "import", "pdf");
    sandbox_write(box, "pdf/notes.txt", "mine");
    expect_failure(levi(box, "import", "pdf"), 1, "use --replace");
    expect_failure(levi(box, "export", "skill", "pdf", "--check", "pdf"), 1, "out of date");
    expect_failure(levi(box, "export", "skill", "pdf", "-o", "pdf"), 1, "notes.txt has changed");
    expect_same(sandbox_read(box, "pdf/notes.txt"), "mine");
    expect_same(levi_ok(box, "import", "--replace", "pdf"), "replaced skill pdf\n");
}

Test(skill_files, writing_back_touches_only_what_we_read)
{
    AUTO_BOX struct sandbox *box = with_skill();
    levi_ok(box, "import", "pdf");
    sandbox_write(box, "pdf/later.md", "theirs");
    sandbox_write(box, "pdf/empty", "filled since");
    edit_skill(box, "{path: notes.txt, text: new}");
    expect_failure(levi(box, "export", "skill", "pdf", "-o", "pdf"), 0, "read.sh is removed");
    expect_same(sandbox_read(box, "pdf/notes.txt"), "new");
    expect_same(sandbox_read(box, "pdf/empty"), "filled since");
    cr_assert_null(sandbox_read(box, "pdf/scripts/read.sh"));

    edit_skill(box, "{path: later.md, text: ours}");
    expect_failure(levi(box, "export", "skill", "pdf", "-o", "pdf"), 1, "later.md has changed");
    expect_same(sandbox_read(box, "pdf/notes.txt"), "new");
    levi_ok(box, "export", "skill", "pdf", "-o", "pdf", "--force");
    expect_same(sandbox_read(box, "pdf/later.md"), "ours");
}

Test(skill_files, an_export_never_leaves_its_folder)
{
    AUTO_BOX struct sandbox *box = with_skill();
    levi_ok(box, "import", "pdf");
    shell_ok(box, "mkdir a b c elsewhere && ln -s ../elsewhere a/scripts && "
                  "ln -s ../elsewhere/x b/notes.txt && ln -s ../elsewhere/y c/SKILL.md");
    for (const char *const *folder = WORDS("a", "b", "c"); *folder; folder++)
        expect_failure(levi(box, "export", "skill", "pdf", "-o", *folder, "--force"), 1, "a link");
    edit_skill(box, "{path: .git/hooks/pre-commit, text: x, executable: true}");
    expect_failure(levi(box, "export", "skill", "pdf", "-o", "d/"), 0, "is left out");
    expect_same(shell_ok(box, "find a b c d elsewhere -type f"), "d/SKILL.md\n");
}
