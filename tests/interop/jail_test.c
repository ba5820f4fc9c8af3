/* run_shell under the real bubblewrap. */
#include <stdio.h>
#include <sys/socket.h>
#include <sys/un.h>

#include "tests/capabilities/shell.h"

static struct sandbox *open_project(void)
{
    struct sandbox *box = sandbox_open();
    if (!strstr(levi(box, "doctor")->out, "bubblewrap confines")) {
        sandbox_close(&box);
        cr_skip_test("bubblewrap does not work here");
    }
    project_at(box, "p", "shell: true\n");
    return box;
}

static struct program *start(struct sandbox *box, const char *command)
{
    return call_shell(box, command_json(box, command), "--yes");
}

static const char *output_of(struct sandbox *box, const char *command)
{
    return result_text(start(box, command), "output");
}

static void expect_each_fails(struct sandbox *box, const char *const *commands)
{
    for (; *commands; commands++) {
        const char *line = sandbox_format(box, "(%s) >/dev/null 2>&1 || echo stopped", *commands);
        cr_assert_str_eq(output_of(box, line), "stopped\n", "this worked: %s", *commands);
    }
}

#define GIT "git -c user.name=a -c user.email=a@b.invalid "

Test(jail, it_builds_in_the_project_and_keeps_a_scratch_folder)
{
    AUTO_BOX struct sandbox *box = open_project();
    sandbox_write(box, "p/a.c", "int main(void) { return 7; }\n");
    expect_same(output_of(box, "make -s a; ./a; echo $? >status; echo kept >/scratch/a"), "");
    expect_same(sandbox_read(box, "p/status"), "7\n");
    expect_same(output_of(box, "cat /scratch/a"), "kept\n");
    expect_contains(sandbox_query(box, "SELECT * FROM holds"), "Confined: it writes only in");
}

Test(jail, the_rest_of_the_machine_is_out_of_reach)
{
    AUTO_BOX struct sandbox *box = open_project();
    sandbox_write(box, "diary", "dear");
    sandbox_set(box, "MARK", "of-the-parent");
    expect_ok(sandbox_shell(box, "ln -s ../diary p/link"));
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    snprintf(address.sun_path, sizeof address.sun_path, "%s/socket", box->root);
    int fd = socket(AF_UNIX, SOCK_STREAM, 0);
    check_system(bind(fd, (struct sockaddr *)&address, sizeof address) == 0, "bind");
    expect_each_fails(box,
                      WORDS("cat ~/diary", "cat link", "test -w /usr", "test -w /etc", "test -w /",
                            "test -e /run/user", "test -r /etc/shadow && : </etc/shadow",
                            "grep -a MARK=of /proc/*/environ",
                            sandbox_format(box, "test -e /proc/%d", (int)getpid()),
                            sandbox_format(box, "test -e %s", address.sun_path),
                            sandbox_format(box, "test -e %s/levi.db", box->levi_home)));
    close(fd);
    output_of(box, "echo >../diary; echo >link; echo >../new");
    expect_same(sandbox_read(box, "diary"), "dear");
    cr_assert_null(sandbox_read(box, "new"));
}

Test(jail, repositories_are_read_only)
{
    AUTO_BOX struct sandbox *box = open_project();
    expect_ok(sandbox_shell(
        box, "cd p && git init -q && git init -q deep/er && git init -q --separate-git-dir=store "
             "other && mkdir store/sub && echo >store/sub/.env"));
    expect_contains(output_of(box, "git status --short"), "?? README");
    expect_each_fails(box, WORDS("touch .git/hooks/pre-commit", "mv .git old", "git add README",
                                 "touch deep/er/.git/a", "mv deep away", "mv deep/er away",
                                 "echo >other/.git", "rm other/.git", "touch store/hooks/a",
                                 "touch store/sub/a", "ln .git/HEAD head", "umount .git"));
    expect_contains(result_text(start(box, "touch .git/a"), "note"), ".git is read-only");
    expect_same(output_of(box, "touch deep/er/a"), "");
}

Test(jail, a_project_cannot_be_given_a_repository)
{
    AUTO_BOX struct sandbox *box = open_project();
    expect_each_fails(box, WORDS("git init", "rmdir .git", "mv .git old"));
    expect_same(expect_ok(sandbox_shell(box, "ls -A p")), "README\n");
    expect_ok(sandbox_shell(box, "ln -s .. p/.git"));
    expect_failure(
        levi(box, "call", "--project", "p", "--yes", "run_shell", command_json(box, "true")), 1,
        ".git is a symbolic link");
}

Test(jail, a_worktree_sees_its_own_repository_and_no_other)
{
    AUTO_BOX struct sandbox *box = open_project();
    expect_ok(sandbox_shell(
        box,
        "git init -q main && cd main && echo >a && " GIT
        "commit -qm first --allow-empty && git worktree add -q ../tree && cp ../tree/.git ../p/"));
    expect_each_fails(box, WORDS("ls ../main/.git"));
    project_at(box, "tree", "shell: true\n");
    expect_same(output_of(box, "git log --format=%s"), "first\n");
    expect_each_fails(box, WORDS("echo >.git", "touch ../main/.git/a", "cat ../main/a"));
}

Test(jail, our_own_folders_are_hidden_inside_a_project)
{
    AUTO_BOX struct sandbox *box = open_project();
    sandbox_set(box, "LEVI_HOME", NULL);
    sandbox_set(box, "XDG_CONFIG_HOME", sandbox_format(box, "%s/.local/config", box->home));
    project_at(box, ".local", "shell: true\n");
    expect_same(output_of(box, "cat README; find share/levi config/levi -mindepth 1"), "hello\n");
    expect_each_fails(
        box, WORDS("mv share away", "mv share/levi away", "touch config/levi/config.yaml"));
    sandbox_set(box, "LEVI_HOME", sandbox_format(box, "%s/.local/data", box->home));
    project_at(box, ".local", "shell: true\n");
    expect_same(output_of(box, "find data share/levi -mindepth 1"), "");
}

Test(jail, a_sandbox_project_works_inside_the_data_folder)
{
    AUTO_BOX struct sandbox *box = open_project();
    expect_ok(levi_piped(box, "type: project\nname: p\nkind: sandbox\nshell: true\n", "import",
                         "--trust", "--replace", "-"));
    expect_same(output_of(box, "echo made >a; ls ../.."), "projects\n");
    expect_same(expect_ok(sandbox_shell(box, "cat $LEVI_HOME/projects/*/a")), "made\n");
}

Test(jail, secrets_need_a_guarded_yes)
{
    AUTO_BOX struct sandbox *box = open_project();
    sandbox_write(box, "p/.env", "A=1\n");
    sandbox_write(box, "p/conf/id_rsa", "B\n");
    sandbox_write(box, "p/live", "C\n");
    sandbox_write(box, "p/.git/config", "url = https://me:word@example.invalid/\n");
    sandbox_write(box, "p/node_modules/a/ca.pem", "public\n");
    expect_ok(sandbox_shell(box, "ln -s live p/.env.local"));
    expect_ok(sandbox_shell(box, "cd p/.git; mkdir -p modules/a/b; cp config modules/a/b;"
                                 "cd modules/a/b; mkdir objects refs; touch HEAD"));
    expect_each_fails(box, WORDS("cat .git/modules/a/b/config", "touch .git/modules/a/b/new"));
    expect_same(
        output_of(box, "cat node_modules/a/ca.pem; cd conf; mkdir objects refs; touch HEAD"),
        "public\n");
    expect_each_fails(box, WORDS("cat .env", "mv .env a", "echo >.env", "cat conf/id_rsa",
                                 "cat .env.local", "cat .git/config"));
    expect_contains(result_text(start(box, "cat .env"), "note"), "`secrets: true`");
    const char *json = "{\"command\":\"cat .env\",\"secrets\":true}";
    expect_failure(levi(box, "call", "--project", "p", "--yes", "run_shell", json), 1,
                   "--allow secrets");
    expect_same(result_text(call_shell(box, json, "--allow", "secrets"), "output"), "A=1\n");
}

Test(jail, there_is_no_network_unless_the_project_allows_it)
{
    AUTO_BOX struct sandbox *box = open_project();
    const char *connect = sandbox_format(box, ": </dev/tcp/localhost/%s && echo reached",
                                         strrchr(mock_origin(box->mock), ':') + 1);
    struct program *program = start(box, connect);
    expect_lacks(result_text(program, "output"), "reached\n");
    expect_contains(result_text(program, "note"), "no network");
    project_at(box, "p", "shell: true\nnetwork: true\n");
    expect_same(output_of(box, connect), "reached\n");
    expect_same(output_of(box, "cat /etc/resolv.conf"),
                sandbox_shell(box, "cat /etc/resolv.conf")->out);
}

Test(jail, toolchains_are_shown_read_only_once_listed)
{
    AUTO_BOX struct sandbox *box = open_project();
    sandbox_script(box, ".cargo/bin/tool", "echo works");
    sandbox_write(box, ".cargo/credentials.toml", "token");
    expect_contains(result_text(start(box, "~/.cargo/bin/tool"), "note"), "`toolchains`");
    project_at(box, "p", "shell: true\ntoolchains: [~/.cargo]\n");
    expect_same(output_of(box, "~/.cargo/bin/tool"), "works\n");
    expect_each_fails(box, WORDS("touch ~/.cargo/bin/a", "cat ~/.cargo/credentials.toml"));
}

Test(jail, even_a_new_session_dies_with_the_command_or_with_levi)
{
    for (const int *number = (const int[]){0, SIGINT, SIGKILL, -1}; *number >= 0; number++) {
        AUTO_BOX struct sandbox *box = open_project();
        int pipe = open_pipe(box);
        struct program *program =
            start(box, sandbox_format(box, LINGER "setsid sleep 600 & %s", *number ? "wait" : ""));
        expect_lingering(box);
        if (*number)
            program_signal(program, *number);
        expect_nothing_lingers(pipe);
    }
}

Test(jail, commands_in_one_project_take_turns)
{
    AUTO_BOX struct sandbox *box = open_project();
    struct program *first =
        start(box, "echo lingering; until test -e go; do sleep 0.02; done; sleep 0.3; echo >done");
    expect_lingering(box);
    struct program *second = start(box, "ls done");
    expect_rows(box, "SELECT count(*) FROM holds", "2");
    sandbox_write(box, "p/go", "");
    expect_ok(first);
    expect_same(result_text(second, "output"), "done\n");
}

Test(jail, a_cancelled_run_leaves_nothing_behind)
{
    AUTO_BOX struct sandbox *box = open_project();
    int pipe = open_pipe(box);
    mock_call(box->mock, "run_shell", command_json(box, LINGER "while :; do git init -q; done"));
    struct program *run = levi_start(box, NULL, "run", "p", "Go", "--yes");
    expect_rows(box, "SELECT count(*) > 0 " OUTPUT_EVENTS, "1");
    program_signal(run, SIGINT);
    program_wait(run);
    expect_nothing_lingers(pipe);
    expect_same(expect_ok(sandbox_shell(box, "LC_ALL=C ls -A p")), "README\npipe\n");
}
