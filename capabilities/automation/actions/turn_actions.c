/* ask and code: a job, which the action waits for. */
#include "capabilities/automation/actions/deed.h"
#include "capabilities/coding/coding.h"
#include "capabilities/job.h"
#include "capabilities/policy.h"
#include "capabilities/pool.h"
#include "core/base/text.h"
#include "core/chat/run.h"

enum { MOST_NESTED = 3 };

struct commission {
    struct call *call;
    struct job_setup setup;
    char *message, *origin;
    cJSON *only;
    struct seat seat;
    struct job *job;
    int depth; /* how many such turns wait for this one */
    bool cause_noted;
};

static VEC(struct commission *) commissions;

static int depth_of(const struct caller *caller)
{
    VEC_EACH (commission, commissions)
        if ((*commission)->job && &(*commission)->job->caller == caller)
            return (*commission)->depth + 1;
    return 0;
}

static bool find_documents(const struct deed *deed, struct job_setup *setup, struct error *err)
{
    const char *project = json_text(deed->props, "project");
    const char *persona = json_text(deed->props, "persona");
    if (project && !(setup->project = doc_find(project_type, project, NULL)))
        return fail(err, "there is no project \"%s\"", project);
    if (!persona)
        setup->persona = job_persona(setup->project, err);
    else if (!(setup->persona = doc_find(persona_type, persona, NULL)))
        return fail(err, "there is no persona \"%s\"", persona);
    return setup->persona && (setup->persona->revision ||
                              fail(err, "persona \"%s\" is not saved yet", setup->persona->name));
}

/* The tools that both have, so that a persona gains none by asking another. */
static cJSON *shared_tools(const struct caller *asker, const struct job_setup *setup)
{
    struct caller one = *asker;
    one.view.project = setup->project;
    struct caller other = {.persona = setup->persona, .view.project = setup->project};
    AUTO_POLICY struct policy asking = policy_of(&one);
    AUTO_POLICY struct policy asked = policy_of(&other);
    cJSON *names = json_array();
    struct tools tools = policy_candidates(&asked);
    VEC_EACH (tool, tools)
        if (policy_allows(&asked, tool, NULL) && policy_allows(&asking, tool, NULL))
            json_push(names, json_string(tool->name));
    return names;
}

static void stop(void *state)
{
    AUTO_FREE struct commission *commission = state;
    VEC_DROP(commissions, commission);
    job_free(commission->job);
    pool_leave(&commission->seat);
    cJSON_Delete(commission->only);
    free(commission->message);
    free(commission->origin);
}

static void changed(struct job *job)
{
    struct commission *commission = job->setup.context;
    if (!job->run || commission->cause_noted)
        return;
    commission->cause_noted = commission->call->acted = true;
    run_set_cause(job->run, commission->call->run);
}

static void ended(struct job *job)
{
    struct call *call = ((struct commission *)job->setup.context)->call;
    changed(job);
    if (job->result.outcome != TURN_DONE) {
        call_finish(call, job->result.outcome == TURN_CANCELLED ? "its turn was cancelled"
                                                                : job->result.problem.text);
        return;
    }
    AUTO_FREE char *reply = message_text(conversation_head(job->conversation));
    json_set_text(call->result, "text", reply);
    json_set_number(call->result, "run", (double)job->run);
    if (job->setup.project) {
        AUTO_FREE char *summary = coding_summary(job->run);
        json_set_text(call->result, "changes", summary);
    }
    call_finish(call, NULL);
}

static void begin(void *context)
{
    struct commission *commission = context;
    struct error err;
    commission->job = job_start(&commission->setup, message_saying(commission->message), &err);
    if (!commission->job)
        call_finish(commission->call, err.text);
}

static bool run(const struct deed *deed, struct error *err)
{
    struct call *call = deed->call;
    const struct caller *caller = call->caller;
    struct commission *commission = xmalloc(sizeof *commission);
    *commission = (struct commission){
        call,
        {.aside = true,
         .consent = caller->consent,
         .allow = deed_is_called(deed) ? 0 : caller->allow,
         .app = caller->app,
         .changed = changed,
         .ended = ended},
        deed_text(deed, "message"),
        xstrdup(deed_is_called(deed) ? "action" : caller_name(caller)),
        .depth = depth_of(caller),
    };
    call_defer(call, stop, commission);
    if (!find_documents(deed, &commission->setup, err))
        return false;
    if (text_blank(commission->message))
        return fail(err, "the message is empty");
    if (deed_is_called(deed) && caller_is_agent(caller))
        commission->only = shared_tools(caller, &commission->setup);
    commission->setup.only = commission->only;
    commission->setup.origin = commission->origin;
    commission->setup.context = commission;
    commission->setup.seat = caller->conversation ? caller->seat : &commission->seat;
    VEC_PUSH(commissions, commission);
    if (!caller->conversation)
        return pool_enter(&commission->seat, caller->app, begin, commission, err);
    /* It stands in for the turn that waits for it. Queued behind that, it might never begin. */
    timer_start(&call->timer, 0, begin, commission);
    return true;
}

static bool weigh(const struct deed *deed, struct error *err)
{
    struct job_setup setup = {0};
    if (depth_of(deed->call->caller) >= MOST_NESTED)
        return fail(err, "%d personas already wait for one another; answer without this",
                    MOST_NESTED + 1);
    if (!find_documents(deed, &setup, err))
        return false;
    struct hold *hold = &deed->call->hold;
    buf_format(&hold->summary, "ask persona \"%s\"", setup.persona->name);
    if (setup.project)
        buf_format(&hold->summary, " to work in project \"%s\"", setup.project->name);
    AUTO_FREE char *message = deed_text(deed, "message");
    buf_put(&hold->detail, message);
    hold->complete = true;
    return true;
}

const struct action_type ask_action = {"ask", run, weigh}, code_action = {"code", run, weigh};
