#include "cli/serve/listing.h"

#include "core/base/text.h"
#include "core/chat/route.h"
#include "core/docs/save.h"
#include "core/docs/schema.h"
#include "core/providers/secrets.h"
#include "core/skills/layers.h"
#include "core/tools/credentials.h"

/* Most are refused on saving, but a provider's key_command may do no more than echo one. */
static void hide_credentials(cJSON *tree)
{
    JSON_EACH (item, tree)
        hide_credentials(item);
    if (credential_find(NULL, cJSON_GetStringValue(tree), NULL))
        xreplace(&tree->valuestring, "[key]");
}

cJSON *listing_body(struct doc *doc)
{
    cJSON *body = json_copy(doc_saved(doc));
    AUTO_JSON cJSON *settings = schema_project(doctype_schema(doc->type), body, "x-approval");
    JSON_EACH (setting, settings)
        hide_credentials(json_get(body, setting->string));
    secrets_scrub_json(body);
    return body;
}

void listing_restore(struct doc *doc, cJSON *body)
{
    AUTO_JSON cJSON *shown = listing_body(doc);
    JSON_EACH (field, shown)
        if (json_equal(field, json_get(body, field->string)))
            json_set(body, field->string, json_copy(json_get(doc_saved(doc), field->string)));
}

char *listing_etag(const struct doc *doc)
{
    return xformat("\"%ld-%08x\"", doc->revision, (unsigned)text_hash(doc->id, strlen(doc->id)));
}

static void copy_field(cJSON *to, const cJSON *from, const char *field)
{
    json_set(to, field, json_copy(json_get(from, field)));
}

static cJSON *scrubbed(cJSON *json)
{
    secrets_scrub_json(json);
    return json;
}

cJSON *listing_summary(struct doc *doc)
{
    cJSON *summary = json_object();
    AUTO_FREE char *etag = listing_etag(doc);
    json_set_text(summary, "type", doc->type->name);
    json_set_text(summary, "name", doc->name);
    copy_field(summary, doc_saved(doc), "description");
    json_set_number(summary, "revision", (double)doc->revision);
    json_set_text(summary, "etag", etag);
    json_set_bool(summary, "inert", !doc->approved);
    AUTO_JSON cJSON *inert = save_inert_fields(doc);
    JSON_EACH (field, inert)
        json_push(json_array_at(summary, "inert_fields"), json_string(field->string));
    AUTO_FREE char *command = doc->approved ? NULL : doc_approval_command(doc);
    json_set_text(summary, "approve", command);
    static const char *const of_projects[] = {"kind", "path", "persona", "shell", "network"};
    for (size_t i = 0; doc->type == project_type && i < COUNT(of_projects); i++)
        copy_field(summary, doc_saved(doc), of_projects[i]);
    return scrubbed(summary);
}

static void add_provider(cJSON *list, const char *name, const cJSON *saved)
{
    AUTO_ROUTE struct route route = route_of_provider(name);
    cJSON *row = json_push(list, json_object());
    json_set_text(row, "name", name);
    copy_field(row, saved, "kind");
    json_set_bool(row, "available", route.state == ROUTE_READY);
    if (route.state == ROUTE_READY) {
        json_set_text(row, "kind", route.endpoint->kind->name);
        json_set_text(row, "model", route.endpoint->model);
    } else {
        json_set_text(row, "problem", route.problem.text);
    }
}

cJSON *listing_providers(void)
{
    cJSON *list = json_array();
    add_provider(list, "auto", NULL);
    struct docs providers = docs_of(provider_type);
    VEC_EACH (provider, providers)
        add_provider(list, (*provider)->name, doc_saved(*provider));
    return scrubbed(list);
}

cJSON *listing_skills(void)
{
    cJSON *list = json_array();
    AUTO_SKILLS struct skills skills = skills_list(VIEW_SAVED);
    VEC_EACH (skill, skills) {
        cJSON *row = json_push(list, json_object());
        json_set_text(row, "name", skill->name);
        copy_field(row, skill->body, "description");
        json_set_text(row, "layer", layer_names[skill->layer]);
        json_set_bool(row, "off", skill->off);
    }
    return scrubbed(list);
}
