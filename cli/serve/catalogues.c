/* What the server has, as far as the app was granted it. */
#include "cli/serve/documents.h"
#include "cli/serve/listing.h"
#include "cli/serve/openapi.h"
#include "cli/serve/routes.h"
#include "cli/serve/search.h"
#include "core/base/text.h"

enum { USUAL_RESULTS = 20, MOST_RESULTS = 1000 };

/* Takes `json`. */
static void send_json(struct visit *visit, cJSON *json)
{
    visit_json(visit, 200, json);
    cJSON_Delete(json);
}

static void providers(struct visit *visit)
{
    send_json(visit, listing_providers());
}

static void skills(struct visit *visit)
{
    send_json(visit, listing_skills());
}

static void projects(struct visit *visit)
{
    send_json(visit, listing_projects());
}

static void add_project(struct visit *visit)
{
    documents_save(visit, project_type);
}

static void search(struct visit *visit)
{
    const char *given = json_text(visit->query, "limit");
    int64_t limit = given ? text_whole(given, MOST_RESULTS) : USUAL_RESULTS;
    if (limit < 1) {
        visit_fail(visit, 400, "limit: must be from 1 to %d", MOST_RESULTS);
        return;
    }
    struct error err;
    cJSON *found = search_index(visit->app, json_text_or(visit->query, "q", ""),
                                json_text(visit->query, "type"), (size_t)limit, &err);
    if (found)
        send_json(visit, found);
    else
        visit_fail(visit, 400, "%s", err.text);
}

static void describe(struct visit *visit)
{
    send_json(visit, openapi_description());
}

const struct route catalogue_routes[] = {
    {"GET", "/api/providers", providers, "List the providers, and whether each can be used",
     .permission = "db:providers:read"},
    {"GET", "/api/skills", skills, "List the skills of every layer",
     .permission = "db:skills:read"},
    {"GET", "/api/projects", projects, "List the projects", .permission = "db:projects:read"},
    {"POST", "/api/projects", add_project, "Create a project", "document", "db:projects",
     .status = 201},
    {"GET", "/index", search, "Search documents and tools", .query = " q type limit "},
    {"GET", "/openapi.json", describe, "This description"},
    {0},
};
