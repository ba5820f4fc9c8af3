#include <sys/stat.h>
#include <unistd.h>

#include "tests/cli/coding.h"

static struct program *import_path(struct sandbox *box, const char *path)
{
    const char *yaml = sandbox_format(box, "{type: project, name: app, path: '%s'}", path);
    return levi_piped(box, yaml, "import", "--trust", "--replace", "-");
}

static const char *compiled(struct sandbox *box)
{
    return levi_ok(box, "compile", "persona", "programmer", "--project", "app");
}

static const char *in_home(struct sandbox *box, const char *name)
{
    return sandbox_format(box, "%s/%s", box->home, name);
}

Test(project, a_path_is_made_absolute_as_people_type_it)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    sandbox_write(box, "my app/a", "");
    const char *const typed[] = {"~/my app", "my app", "./my app/", "my app/../my app"};
    for (size_t i = 0; i < COUNT(typed); i++) {
        expect_ok(import_path(box, typed[i]));
        AUTO_JSON cJSON *body = json_parse(levi_ok(box, "show", "project", "app", "--json"), NULL);
        expect_same(json_text(body, "path"), in_home(box, "my app"));
        expect_same(json_text(body, "kind"), "local");
    }
}

Test(project, the_root_the_home_and_our_own_folders_are_refused)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    check_system(!symlink(box->home, in_home(box, "link")), "symlink");
    const char *const wide[] = {"/", "~", "~/", ".", "..", "link"};
    for (size_t i = 0; i < COUNT(wide); i++)
        expect_failure(import_path(box, wide[i]), 1, "whole home folder");
    expect_failure(import_path(box, box->levi_home), 1, "levi's own");
    expect_failure(import_path(box, sandbox_format(box, "%s/run", box->levi_home)), 1,
                   "levi's own");
    expect_failure(import_path(box, "~ann/app"), 1, "give the whole path");
}

Test(project, its_folder_is_checked_again_at_each_run)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    expect_ok(import_path(box, "~/later"));
    expect_failure(levi(box, "run", "app", "Go"), 1, "No such file");
    check_system(!symlink(box->home, in_home(box, "later")), "symlink");
    expect_failure(levi(box, "run", "app", "Go"), 1, "whole home folder");
    expect_ok(import_path(box, sandbox_write(box, "file", "")));
    expect_failure(levi(box, "run", "app", "Go"), 1, "Not a directory");
    cr_assert_eq(mock_chats(box->mock), 0);
}

Test(project, an_imported_one_is_inert_until_approved)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    sandbox_write(box, "app/AGENTS.md", "Use tabs.");
    expect_ok(levi_piped(box, "{type: project, name: app, path: app}", "import", "-"));
    expect_failure(levi(box, "run", "app", "Go"), 1, "levi approve project app");
    expect_failure(levi(box, "compile", "persona", "guide", "--project", "app"), 1, "inert");
    levi_ok(box, "approve", "project", "app", "--yes");
    expect_contains(compiled(box), "Use tabs.");
}

Test(project, a_sandbox_is_scaffolded_once_and_goes_by_its_id)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    expect_ok(levi_piped(box, "{type: project, name: app}", "import", "-"));
    compiled(box);
    const char *readme =
        sandbox_format(box, "%s/projects/%s/README.md", box->levi_home,
                       sandbox_query(box, "SELECT id FROM documents WHERE type = 'project'"));
    expect_same(expect_ok(sandbox_shell(box, sandbox_format(box, "cat %s", readme))), "# app\n");
    check_system(!unlink(readme), "unlink");
    compiled(box);
    cr_assert(access(readme, F_OK));
}

Test(project, memory_then_agents_md_open_what_is_sent)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    add_project(box, "memory: Ship on Fridays.");
    sandbox_write(box, "app/AGENTS.md", "Use tabs.\n");
    const char *text = compiled(box);
    cr_assert(text_starts(text, "# Project MEMORY\nShip on Fridays.\n\n"
                                "# The project's AGENTS.md\nUse tabs.\n\n# Your role\n"));
    expect_contains(levi_ok(box, "run", "app", "Go", "--dry-run"), "Use tabs.");
    expect_rows(box, "SELECT count(*) FROM conversations", "0");
    mock_say(box->mock, "Done.");
    levi_ok(box, "run", "app", "Go");
    expect_same(mock_system(mock_chat(box->mock, 1)), text);

    AUTO_JSON cJSON *json = json_parse(
        levi_ok(box, "compile", "persona", "programmer", "--project", "app", "--json"), NULL);
    const cJSON *source = json_first(json_get(json, "sources"));
    expect_same(json_text(source, "type"), "project");
    expect_same(json_text(source, "field"), "memory");
    expect_same(json_text(source->next, "field"), "AGENTS.md");
}

Test(project, agents_md_is_read_as_people_save_it)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    add_project(box, "");
    const char *const saved[] = {"\xef\xbb\xbfNé\r\nB", "N\xe9\nB\n", "Né\rB"};
    for (size_t i = 0; i < COUNT(saved); i++) {
        sandbox_write(box, "app/AGENTS.md", saved[i]);
        expect_contains(compiled(box), "AGENTS.md\nNé\nB\n");
    }
    sandbox_write_bytes(box, "app/AGENTS.md", "\xff\xfeN\0\xe9\0\r\0\n\0B\0", 12);
    expect_contains(compiled(box), "AGENTS.md\nNé\nB\n");
}

Test(project, agents_md_links_only_to_ordinary_files_in_the_project)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    add_project(box, "");
    const char *link = in_home(box, "app/AGENTS.md");
    sandbox_write(box, "diary", "private words");
    sandbox_write(box, "app/.env", "private words");
    check_system(!mkfifo(in_home(box, "app/pipe"), 0600), "mkfifo");
    const char *const refused[] = {"../diary", ".env", "pipe", "."};
    for (size_t i = 0; i < COUNT(refused); i++) {
        check_system(!symlink(refused[i], link), "symlink");
        expect_contains(compiled(box), "AGENTS.md is left out");
        expect_lacks(compiled(box), "private words");
        unlink(link);
    }
    check_system(!symlink("notes.txt", link), "symlink");
    expect_contains(compiled(box), "AGENTS.md\none\n");
}

Test(project, a_long_agents_md_is_cut_openly)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    add_project(box, "");
    AUTO_BUF struct buf text = {0};
    for (int line = 1; line <= 20000; line++)
        buf_format(&text, "日本語 %05d\n", line);
    sandbox_write(box, "app/AGENTS.md", text.data);
    expect_contains(compiled(box), "日本語 04096\n[AGENTS.md is over 64 KiB, so from line 4097 on");
    mock_say(box->mock, "Done.");
    expect_contains(levi(box, "run", "app", "Go")->err, "AGENTS.md is over 64 KiB");
}

Test(project, its_skills_come_from_its_folder_once_that_is_trusted)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    add_project(box, "");
    add_persona(box, "skills: [deploy]");
    sandbox_write(box, ".agents/skills/deploy/SKILL.md",
                  "---\nname: deploy\ndescription: From elsewhere\n---\nNo.\n");
    sandbox_write(box, "app/.agents/skills/deploy/SKILL.md",
                  "---\nname: deploy\ndescription: Ships it\n---\nPush the tag.\n");
    expect_lacks(levi_ok(box, "compile", "persona", "p", "--project", "app"), "deploy");
    levi_ok(box, "trust", "app", "--yes");
    mock_call(box->mock, "load_skill", "{\"name\":\"deploy\"}");
    mock_say(box->mock, "Done.");
    levi_ok(box, "run", "app", "Go", "-p", "p");
    expect_contains(mock_system(mock_chat(box->mock, 1)), "- deploy: Ships it");
    expect_contains(mock_tool_result(mock_chat(box->mock, 2)), "Push the tag.");
}

Test(project, no_config_tool_gives_an_agent_a_folder_or_the_shell)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    add_project(box, "");
    add_persona(box, "toolbanks: [config], functioncalls: [read_file, run_shell]");
    const char *before = levi_ok(box, "show", "project", "app");
    struct program *write =
        levi(box, "call", "--as", "p", "--yes", "--allow", "authority", "config_save_agent",
             "{\"yaml\":\"{type: project, name: app, path: /usr, shell: true}\"}");
    expect_failure(write, 1, "persona");
    expect_same(levi_ok(box, "show", "project", "app"), before);
    expect_failure(levi(box, "call", "--as", "p", "--yes", "run_shell", "{\"command\":\"true\"}"),
                   1, "only in a project");
}
