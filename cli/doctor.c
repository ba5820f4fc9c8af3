/* `levi doctor`: checks the store, the documents, the terminal and each provider. */
#include <sys/stat.h>

#include "capabilities/config/limits.h"
#include "cli/output.h"
#include "core/base/text.h"
#include "core/chat/route.h"
#include "core/docs/draft.h"
#include "core/docs/refs.h"
#include "core/docs/seeds.h"
#include "core/net/httpd.h"
#include "core/projects/jail.h"
#include "core/providers/models.h"
#include "core/store/db.h"
#include "core/store/home.h"
#include "panels/appearance.h"
#include "panels/hud.h"
#include "tui/canvas/themes.h"
#include "tui/terminal/charset.h"
#include "tui/terminal/looks.h"

enum verdict { FINE, DOUBTFUL, BROKEN };
static const char *const verdict_names[] = {"ok", "warn", "fail"};

static void find(cJSON *findings, enum verdict verdict, const char *subject, const char *format,
                 ...) PRINTF(4, 5);

static void find(cJSON *findings, enum verdict verdict, const char *subject, const char *format,
                 ...)
{
    AUTO_BUF struct buf detail = {0};
    BUF_ARGUMENTS(&detail, format);
    cJSON *finding = json_push(findings, json_object());
    json_set_text(finding, "status", verdict_names[verdict]);
    json_set_text(finding, "check", subject);
    json_set_text(finding, "detail", detail.data);
}

static bool check_store(cJSON *findings)
{
    struct error err;
    if (!db_open(&err) || !db_verify(&err) || !seeds_hydrate(&err)) {
        find(findings, BROKEN, "store", "%s", err.text);
        return false;
    }
    AUTO_FREE char *path = home_path("levi.db");
    struct stat status;
    if (stat(path, &status) == 0 && status.st_mode & 077)
        find(findings, DOUBTFUL, "store", "others can read it; run chmod 600 %s", path);
    else
        find(findings, FINE, "store", "%s", path);
    return true;
}

static void check_documents(cJSON *findings)
{
    AUTO_BUF struct buf counts = {0};
    for (const struct doctype *type = doctypes; type->name; type++) {
        struct docs docs = docs_of(type);
        if (docs.count)
            buf_format(&counts, "%zu %s%s, ", docs.count, type->name,
                       docs.count == 1 ? "" : doctype_ending(type));
        VEC_EACH (at, docs) {
            struct doc *doc = *at;
            AUTO_JSON cJSON *warnings = json_array();
            refs_warn(type, doc_saved(doc), warnings);
            JSON_EACH (warning, warnings)
                find(findings, DOUBTFUL, type->name, "%s: %s", doc->name, warning->valuestring);
            AUTO_FREE char *command = doc->approved ? NULL : doc_approval_command(doc);
            if (command)
                find(findings, DOUBTFUL, type->name, "%s: inert until `%s`", doc->name, command);
        }
    }
    AUTO_JSON cJSON *drafts = drafts_journalled();
    find(findings, FINE, "documents", "%s%zu unsaved draft%s", buf_text(&counts),
         json_count(drafts), plural(json_count(drafts)));
}

static void check_terminal(cJSON *findings)
{
    const char *term = getenv("TERM");
    bool unicode = charset_choose();
    if (text_blank(term) || text_same(term, "dumb"))
        find(findings, DOUBTFUL, "terminal", "the HUD needs TERM to name a terminal");
    else
        find(findings, unicode ? FINE : DOUBTFUL, "terminal", "%s, %s", term,
             unicode ? "UTF-8" : "but with no UTF-8 locale only ASCII is drawn");
}

static void check_settings(cJSON *findings)
{
    static const char *const depths[] = {"no colour", "16 colours", "256 colours", "truecolour"};
    static const char *const glyphs[] = {"Unicode", "console", "ASCII"};
    AUTO_JSON cJSON *problems = json_array();
    hud_configure(problems);
    cJSON_Delete(themes_list(problems));
    JSON_EACH (problem, config_limits()->problems)
        json_push(problems, json_copy(problem));
    /* Some files have been read twice. */
    JSON_EACH (problem, problems)
        if (json_find(problems, problem->valuestring) == problem)
            find(findings, DOUBTFUL, "settings", "%s", problem->valuestring);
    find(findings, FINE, "theme", "%s, with %s and %s glyphs", appearance_theme(),
         depths[looks_depth()], glyphs[looks_glyphs()]);
}

static void check_config_tools(cJSON *findings)
{
    const struct config_limits *limits = config_limits();
    if (limits->profiles && limits->skills && !limits->grantable)
        return;
    AUTO_BUF struct buf names = {0};
    json_join(&names, limits->grantable, ", ");
    find(findings, json_first(limits->problems) ? DOUBTFUL : FINE, "config",
         "profile tools %s, skill tools %s; agents may grant %s", limits->profiles ? "on" : "off",
         limits->skills ? "on" : "off",
         !limits->grantable ? "any built-in"
         : names.length     ? names.data
                            : "no built-in");
}

static void jail_probed(void *done)
{
    *(bool *)done = true;
}

static void check_jail(cJSON *findings)
{
    bool done = false;
    struct error why;
    jail_probe(NULL, jail_probed, &done);
    loop_run(&done);
    if (jail_works(NULL, &why))
        find(findings, FINE, "shell", "bubblewrap confines the coding agent's commands");
    else
        find(findings, DOUBTFUL, "shell", "the coding agent's commands would be unconfined: %s",
             why.text);
}

static void check_server(cJSON *findings)
{
    struct error why;
    if (docs_of(app_type).count + docs_of(automation_type).count && !httpd_available(&why))
        find(findings, DOUBTFUL, "serve", "%s", why.text);
}

struct probe {
    const char *name;
    struct route route;
    cJSON *findings; /* its own, so that the order is not that of the answers */
    bool done;
};

static void probed(void *context, const struct endpoint *endpoint, const cJSON *models,
                   const struct error *failure)
{
    struct probe *probe = context;
    probe->done = true;
    if (failure && probe->route.state == ROUTE_UNKNOWN)
        find(probe->findings, DOUBTFUL, "provider", "auto: %s", probe->route.problem.text);
    else if (failure)
        find(probe->findings, BROKEN, "provider", "%s: %s", probe->name, failure->text);
    else
        find(probe->findings, FINE, "provider", "%s: %s answers, with %zu model%s", probe->name,
             endpoint->base_url ? endpoint->base_url : endpoint->name, json_count(models),
             plural(json_count(models)));
}

static void start_probe(struct probe *probe)
{
    struct route *route = &probe->route;
    *route = route_of_provider(probe->name);
    probe->findings = json_array();
    if (route->state == ROUTE_UNKNOWN) {
        models_find_local(probed, probe);
    } else if (route->state != ROUTE_READY) {
        probed(probe, NULL, NULL, &route->problem);
    } else if (text_same(probe->name, "auto") &&
               doc_find(provider_type, route->endpoint->name, NULL)) {
        find(probe->findings, FINE, "provider", "auto: takes %s", route->endpoint->name);
        probe->done = true;
    } else {
        models_list(route->endpoint, probed, probe);
    }
}

/* All at once, so that those that are down cost one wait between them. */
static void check_providers(cJSON *findings)
{
    route_name_keys();
    VEC(struct probe) probes = {0};
    struct docs providers = docs_of(provider_type);
    VEC_EACH (provider, providers)
        if ((*provider)->approved && !json_true(doc_saved(*provider), "retired"))
            VEC_PUSH(probes, (struct probe){(*provider)->name});
    VEC_PUSH(probes, (struct probe){"auto"});
    VEC_EACH (probe, probes)
        start_probe(probe);
    VEC_EACH (probe, probes) {
        loop_run(&probe->done);
        json_push(findings, json_copy(json_first(probe->findings)));
        cJSON_Delete(probe->findings);
        route_free(&probe->route);
    }
    VEC_FREE(probes);
}

enum status command_doctor(const struct arguments *arguments)
{
    AUTO_JSON cJSON *findings = json_array();
    check_terminal(findings);
    if (check_store(findings)) {
        check_settings(findings);
        check_config_tools(findings);
        check_documents(findings);
        check_jail(findings);
        check_server(findings);
        check_providers(findings);
    }
    if (arguments->json)
        output_json(findings);
    JSON_EACH (finding, arguments->json ? NULL : findings)
        output_format("%-5s %-10s %s\n", json_text(finding, "status"), json_text(finding, "check"),
                      json_text(finding, "detail"));
    return json_find_by(findings, "status", verdict_names[BROKEN]) ? STATUS_FAILED : STATUS_OK;
}
