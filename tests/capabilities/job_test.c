#include "capabilities/job.h"

#include "capabilities/tools.h"
#include "core/projects/project.h"
#include "tests/core/docs/scratch.h"
#include "tests/core/providers/talk.h"

static bool all_ended;

static void look(void *context)
{
    struct jobs jobs = jobs_all();
    all_ended = true;
    VEC_EACH (job, jobs)
        all_ended = all_ended && !(*job)->turn;
}

static struct sandbox *open_store(void)
{
    forget_environment();
    struct sandbox *box = scratch_open();
    setenv("HOME", box->home, true);
    setenv("OLLAMA_HOST", mock_origin(box->mock), true);
    scratch_saved(provider_type, "v",
                  sandbox_format(box, "{'base_url':'%s','model':'mock'}", mock_url(box->mock)));
    cr_assert(tools_load(NULL));
    jobs_observe(look, NULL);
    return box;
}

static struct job *start(struct doc *project, const char *name, const char *persona)
{
    struct job_setup setup = {project, scratch_saved(persona_type, name, persona),
                              .origin = "test"};
    return job_start(&setup, message_saying("Go"), NULL);
}

Test(job, several_run_at_once_and_each_refusal_has_its_own_outcome)
{
    AUTO_SCRATCH struct sandbox *box = open_store();
    scratch_saved(provider_type, "locked",
                  sandbox_format(box, "{'base_url':'%s','key_env':'UNSET'}", mock_url(box->mock)));
    struct doc *project = scratch_saved(project_type, "app", "{}");
    mock_say(box->mock, "Done.");
    const struct {
        struct job *job;
        enum turn_outcome outcome;
    } cases[] = {
        {start(project, "a", "{'provider':'v'}"), TURN_DONE},
        {start(project, "b", "{'provider':'locked'}"), TURN_NO_PROVIDER},
        {start(project, "c", "{'provider':'v','cap_tokens':1}"), TURN_NO_FUEL},
        {start(project, "d", "{'provider':'echo'}"), TURN_NO_TOOLS},
    };
    struct job *cancelled = start(project, "e", "{'provider':'v'}");
    job_cancel(cancelled);
    cr_assert_eq(cancelled->result.outcome, TURN_CANCELLED);
    job_free(cancelled);
    job_free(start(project, "f", "{'provider':'v'}"));
    cr_assert_eq(jobs_all().count, COUNT(cases));

    loop_run(&all_ended);
    for (size_t i = 0; i < COUNT(cases); i++) {
        cr_assert_eq(cases[i].job->result.outcome, cases[i].outcome, "%s",
                     cases[i].job->result.problem.text);
        cr_assert_eq(cases[i].job->run != 0, cases[i].outcome == TURN_DONE);
        job_free(cases[i].job);
    }
    cr_assert_eq(mock_chats(box->mock), 1);
}

Test(job, a_sandbox_survives_a_rename_and_the_deletion_of_its_project)
{
    AUTO_SCRATCH struct sandbox *box = open_store();
    struct view view = {.project = scratch_saved(project_type, "app", "{}")};
    AUTO_FREE char *before = project_folder(view, NULL);
    scratch_set(view.project, "name", "'site'", BY_OPERATOR);
    scratch_save(view.project);
    AUTO_FREE char *after = project_folder(view, NULL);
    expect_same(after, before);

    struct error err;
    cr_assert(save_deletion(view.project, &err));
    cr_assert_null(start(view.project, "a", "{'provider':'v'}"));
    expect_same(expect_ok(sandbox_shell(box, sandbox_format(box, "cat %s/README.md", before))),
                "# app\n");
}

Test(job, what_an_agent_drafts_gives_it_no_folder_shell_or_network)
{
    AUTO_SCRATCH struct sandbox *box = open_store();
    struct view view = {true, .project = scratch_saved(project_type, "app", "{'path':'/usr/lib'}")};
    scratch_set(view.project, "path", "'/usr/share'", BY_AGENT);
    scratch_set(view.project, "shell", "true", BY_AGENT);
    scratch_set(view.project, "network", "true", BY_AGENT);
    scratch_set(view.project, "toolchains", "['/opt']", BY_AGENT);
    cr_assert(json_equal(doc_authority(view.project, view), doc_saved(view.project)));
}
