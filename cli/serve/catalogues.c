/* What the server has, as far as the app was granted it. */
#include "cli/serve/documents.h"
#include "cli/serve/listing.h"
#include "cli/serve/openapi.h"
#include "cli/serve/routes.h"
#include "cli/serve/search.h"

static void providers(struct visit *visit)
{
    visit_json(visit, 200, listing_providers());
}

static void skills(struct visit *visit)
{
    visit_json(visit, 200, listing_skills());
}

static void projects(struct visit *visit)
{
    documents_list(visit, project_type);
}

static void add_project(struct visit *visit)
{
    documents_save(visit, project_type);
}

static void describe(struct visit *visit)
{
    visit_json(visit, 200, openapi_description());
}

const struct api_route catalogue_routes[] = {
    {"GET", "/api/providers", providers, "List the providers, and whether each can be used",
     .permission = "db:providers:read"},
    {"GET", "/api/skills", skills, "List the skills of every layer",
     .permission = "db:skills:read"},
    {"GET", "/api/projects", projects, "List the projects", .permission = "db:projects:read",
     .query = " limit after "},
    {"POST", "/api/projects", add_project, "Create a project", "document", "db:projects",
     .status = 201},
    {"GET", "/index", search_index, "Search documents and tools", .query = " q type limit "},
    {"GET", "/openapi.json", describe, "This description"},
    {0},
};
