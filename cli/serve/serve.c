/* `levi serve`: the door, the server's automations and the watches, until it is told to stop. */
#include <limits.h>
#include <signal.h>

#include "capabilities/automation/actions/directives.h"
#include "capabilities/automation/automations.h"
#include "capabilities/holds/waiting.h"
#include "capabilities/job.h"
#include "capabilities/pool.h"
#include "capabilities/watches/watches.h"
#include "cli/consent.h"
#include "cli/output.h"
#include "cli/serve/door.h"
#include "cli/serve/turns.h"
#include "core/base/text.h"
#include "core/chat/route.h"
#include "core/skills/local.h"
#include "core/store/db.h"
#include "core/store/peers.h"

#define DEFAULT_ADDRESS "127.0.0.1:7707"

enum { MOST_JOBS = 4096 };

static bool done;
static enum status status;
static struct timer review;

static void stop(void *context)
{
    done = true;
}

/* A document may have named a variable that no child should inherit, or ended an app. */
static void review_keys(void *context)
{
    static unsigned long named = ULONG_MAX;
    if (named != docs_version())
        route_name_keys();
    named = docs_version();
    door_review();
    turns_review();
}

static void arm(void)
{
    review_keys(NULL);
    automations_start(RUNTIME_SERVER);
    watches_start();
}

/* Coding runs and paused turns outlive their visits. Cancelling one may free others. */
static struct job *running_job(void)
{
    struct jobs jobs = jobs_all();
    for (size_t i = 0; i < jobs.count; i++)
        if (jobs.at[i]->turn)
            return jobs.at[i];
    return NULL;
}

static void disarm(void)
{
    watches_stop();
    automations_stop();
    for (struct job *job; (job = running_job());)
        job_stop(job, "the server stopped");
}

static void follow_new_store(void *context)
{
    struct error err;
    door_clear("the store was replaced");
    disarm();
    if (db_reopen(&err)) {
        docs_reload();
        arm();
    } else {
        status = output_error(STATUS_FAILED, "%s", err.text);
        done = true;
    }
}

static void poked(void *context)
{
    if (db_replaced()) {
        follow_new_store(NULL);
        return;
    }
    docs_refresh();
    review_keys(NULL);
    holds_collect();
    automations_poked();
    directives_poked();
    watches_poked();
}

/* This process's own changes bring no poke. */
static void documents_changed(void *context)
{
    timer_start(&review, 0, review_keys, NULL);
}

static bool read_address(const char *text, struct url *address)
{
    const char *colon = strrchr(text, ':');
    if (!colon)
        return false;
    AUTO_FREE char *url = xformat("http://%.*s", (int)(colon - text), text);
    return url_parse(url, address, NULL) && !*address->rest &&
           (address->port = (long)text_whole(colon + 1, UINT16_MAX)) >= 0;
}

static bool read_options(const struct arguments *arguments, struct url *address, struct error *err)
{
    int64_t jobs = arguments->jobs ? text_whole(arguments->jobs, MOST_JOBS) : 0;
    if (!read_address(arguments->listen ? arguments->listen : DEFAULT_ADDRESS, address))
        return fail(err, "--listen takes HOST:PORT, such as " DEFAULT_ADDRESS " or [::1]:0");
    if (arguments->public_host && strpbrk(arguments->public_host, ":/"))
        return fail(err, "--public-host takes only a name, such as levi.example.com");
    if (arguments->jobs && jobs < 1)
        return fail(err, "--jobs takes a number from 1 to %d", MOST_JOBS);
    if (jobs)
        pool_set_limit((size_t)jobs);
    return true;
}

static void announce(const struct url *address)
{
    bool six = strchr(address->host, ':');
    if (!url_is_loopback(address))
        output_note("levi: this address is not loopback, and keys cross it unencrypted; prefer "
                    "SSH forwarding or a TLS proxy");
    output_note("levi: listening on http://%s%s%s:%ld", six ? "[" : "", address->host,
                six ? "]" : "", address->port);
    output_note("levi: OpenAI clients take that address with /v1; `levi runs` lists their turns");
    if (!db_run("SELECT 1 FROM app_keys WHERE hash NOT NULL"))
        output_note("levi: no app has a key yet; make one with: levi key APP --persona PERSONA");
}

enum status command_serve(const struct arguments *arguments)
{
    static struct url address;
    struct error err;
    if (!read_options(arguments, &address, &err) || !consent_publish(arguments, &err))
        return output_error(STATUS_USAGE, "%s", err.text);
    if (!db_writable(&err) || !door_open(&address, arguments->public_host, follow_new_store, &err))
        return output_error(STATUS_FAILED, "%s", err.text);
    db_expect_bursts();
    loop_signal(SIGINT, stop, NULL);
    loop_signal(SIGTERM, stop, NULL);
    loop_signal(SIGHUP, stop, NULL);
    loop_before_wait(output_store_trouble, NULL);
    peers_listen(poked, NULL);
    docs_observe(documents_changed, NULL);
    arm();
    announce(&address);
    local_skills_read_ahead();
    loop_run(&done);
    door_close();
    disarm();
    return status;
}
