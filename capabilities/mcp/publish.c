#include "capabilities/mcp/publish.h"

#include "capabilities/apps/app.h"
#include "capabilities/policy.h"
#include "capabilities/scopes.h"
#include "core/base/text.h"
#include "core/chat/compile.h"
#include "core/chat/route.h"
#include "core/net/url.h"

#define MAP_URI "levi://maps/"
#define BRIEFING_URI "levi://briefing"
#define MIME_TYPE "text/markdown"
#define NAME_LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._-"

enum { NAME_LIMIT = 32 };

static struct doc *find_saved(const struct doctype *type, const char *name, struct error *err)
{
    struct doc *doc = doc_find(type, name, err);
    if (!doc || doc_saved(doc))
        return doc;
    error_set(err, "%s \"%s\" is not saved yet", type->name, name);
    return NULL;
}

bool publish_is_offered(struct doc *toolbank, struct doc *app)
{
    if (!toolbank->approved || !json_true(doc_saved(toolbank), "published"))
        return false;
    struct caller caller = app_caller(app);
    AUTO_POLICY struct policy policy = policy_of(&caller);
    JSON_EACH (name, json_get(doc_saved(toolbank), "tools"))
        if (policy_shows(&policy, name->valuestring))
            return true;
    return false;
}

cJSON *publish_choice_of(const struct doc *toolbank)
{
    cJSON *choice = json_object();
    json_push(json_array_at(choice, "toolbanks"), json_string(toolbank->name));
    return choice;
}

/* A persona or a map. */
static bool is_shown(const struct publication *publication, struct doc *doc)
{
    struct doc *app = publication->caller.app;
    return doc_saved(doc) &&
           (!app || (doc->type == persona_type ? app_may(app, "personas", doc->name)
                                               : app_may(app, "db", "maps")));
}

bool publish_choose(struct publication *publication, const cJSON *choice, struct error *err)
{
    struct caller *caller = &publication->caller;
    caller->guest = publication->guest = json_object();
    publish_name(publication, NULL);
    docs_refresh();
    caller_toolbox(caller);
    /* It joins work in progress, so it has read none of the operator's edits. */
    caller->read_at = 1;
    JSON_EACH (name, json_get(choice, "toolbanks")) {
        struct doc *bank =
            find_saved(toolbank_type, cJSON_IsString(name) ? name->valuestring : "", err);
        if (!bank)
            return false;
        VEC_PUSH(publication->toolbanks, bank);
    }
    const char *persona = json_text(choice, "persona");
    return !persona || (caller->persona = find_saved(persona_type, persona, err));
}

void publish_free(struct publication *publication)
{
    caller_forget(&publication->caller);
    cJSON_Delete(publication->guest);
    VEC_FREE(publication->toolbanks);
    free(publication->briefed);
}

void publish_name(struct publication *publication, const char *client)
{
    /* The prefix keeps it from passing for the operator or a persona. */
    AUTO_BUF struct buf name = {0};
    for (const char *at = client; at && *at && name.length < NAME_LIMIT; at++)
        buf_add(&name, strchr(NAME_LETTERS, *at) ? at : "-", 1);
    AUTO_FREE char *full = xformat("mcp:%s", name.length ? name.data : "client");
    json_set_text(publication->guest, "name", full);
    publication->lists_once = text_same(client, "codex-mcp-client");
}

void publish_refresh(struct publication *publication)
{
    docs_refresh();
    route_name_keys();
    cJSON *names = json_set(publication->guest, "toolbanks", json_array());
    VEC_EACH (bank, publication->toolbanks)
        if (doc_exists(*bank))
            json_push(names, json_string((*bank)->name));
}

static struct offer offer_for(struct publication *publication)
{
    return publication->caller.toolbox.offer(&publication->caller.toolbox);
}

static cJSON *add_entry(cJSON *list, const char *name, const char *description)
{
    cJSON *entry = json_push(list, json_object());
    json_set_text(entry, "name", name);
    json_set_text(entry, "description", description);
    return entry;
}

/* Otherwise it could never reach a panel that opens later. The gate still refuses them till then.
 */
static void list_closed_pages(struct publication *publication, cJSON *list)
{
    AUTO_POLICY struct policy policy = policy_of(&publication->caller);
    struct tools tools = tools_built_in();
    VEC_EACH (tool, tools)
        if (tool->scope && scope_state(tool->scope) != SCOPE_LIVE && policy_keeps(&policy, tool))
            json_set(add_entry(list, tool->wire_name, tool_description(tool)), "inputSchema",
                     tool_parameters(tool));
}

/* It would bind this server to check that a header repeats the argument. */
static cJSON *without_headers(cJSON *schema)
{
    json_remove(schema, json_get(schema, "x-mcp-header"));
    JSON_EACH (property, json_get(schema, "properties"))
        without_headers(property);
    return schema;
}

static void list_tools(struct publication *publication, cJSON *list)
{
    AUTO_OFFER struct offer offer = offer_for(publication);
    JSON_EACH (tool, offer.tools)
        json_set(add_entry(list, json_text(tool, "name"), json_text(tool, "description")),
                 "inputSchema", without_headers(json_copy(json_get(tool, "parameters"))));
    if (publication->lists_once && publication->caller.sees_pages)
        list_closed_pages(publication, list);
}

static void locate(cJSON *entry, const char *key, const char *uri)
{
    json_set_text(entry, key, uri);
    json_set_text(entry, "mimeType", MIME_TYPE);
}

static void list_saved(const struct publication *publication, const struct doctype *type,
                       cJSON *list)
{
    struct docs docs = docs_of(type);
    VEC_EACH (doc, docs) {
        if (!is_shown(publication, *doc))
            continue;
        cJSON *entry = add_entry(list, (*doc)->name, json_text(doc_saved(*doc), "description"));
        AUTO_FREE char *uri = type == map_type ? url_escaped(MAP_URI, (*doc)->name) : NULL;
        if (uri)
            locate(entry, "uri", uri);
    }
}

cJSON *publish_list(struct publication *publication, enum list_kind listing)
{
    cJSON *list = json_array();
    if (listing == LIST_TOOLS)
        list_tools(publication, list);
    else if (listing == LIST_TEMPLATES)
        locate(add_entry(list, "map", "A map of rules, as a model is told it."), "uriTemplate",
               MAP_URI "{name}");
    else
        list_saved(publication, listing == LIST_PROMPTS ? persona_type : map_type, list);
    if (listing == LIST_RESOURCES && publication->caller.sees_pages)
        locate(add_entry(list, BRIEFING_URI, "How to work with the panels that are open now."),
               "uri", BRIEFING_URI);
    return list;
}

cJSON *publish_prompt(struct publication *publication, const char *name, struct error *err)
{
    struct doc *persona = find_saved(persona_type, name, err);
    persona = persona && is_shown(publication, persona) ? persona : NULL;
    /* A near name must not be suggested to an app. */
    if (!persona && publication->caller.app)
        error_set(err, "there is no such prompt; prompts/list has them all");
    if (!persona)
        return NULL;
    /* Skills are loaded with a tool, which the guest has only on that persona's terms. */
    AUTO_COMPILED struct compiled compiled =
        persona == publication->caller.persona ? compile_persona(persona, VIEW_SAVED, NULL)
                                               : compile_without_skills(persona, VIEW_SAVED, NULL);
    cJSON *result = json_object();
    json_set_text(result, "description", json_text(doc_saved(persona), "description"));
    /* A prompt has no system role. */
    cJSON *message = json_push(json_array_at(result, "messages"), json_object());
    json_set_text(message, "role", "user");
    json_set_text(json_object_at(message, "content"), "type", "text");
    json_set_text(json_get(message, "content"), "text", buf_text(&compiled.text));
    return result;
}

/* What the composer's persona is told after its own words. */
static struct compiled compile_briefing(struct publication *publication)
{
    AUTO_OFFER struct offer offer = offer_for(publication);
    return compile_without_skills(NULL, VIEW_SAVED, offer.pages);
}

static struct doc *map_at(const struct publication *publication, const char *uri)
{
    struct docs maps = docs_of(map_type);
    VEC_EACH (map, maps) {
        AUTO_FREE char *own = url_escaped(MAP_URI, (*map)->name);
        if (text_same(own, uri) && is_shown(publication, *map))
            return *map;
    }
    return NULL;
}

cJSON *publish_resource(struct publication *publication, const char *uri)
{
    struct doc *map = map_at(publication, uri);
    if (!map && !(publication->caller.sees_pages && text_same(uri, BRIEFING_URI)))
        return NULL;
    AUTO_COMPILED struct compiled compiled =
        map ? compile_map(map, VIEW_SAVED) : compile_briefing(publication);
    cJSON *result = json_object();
    cJSON *content = json_push(json_array_at(result, "contents"), json_object());
    locate(content, "uri", uri);
    json_set_text(content, "text", buf_text(&compiled.text));
    return result;
}

const char *publish_news(struct publication *publication)
{
    unsigned long now = scopes_version() + docs_version_of(map_type);
    if (!publication->caller.sees_pages || publication->briefed_at == now)
        return NULL;
    publication->briefed_at = now;
    AUTO_COMPILED struct compiled briefing = compile_briefing(publication);
    if (text_same(briefing.text.data, publication->briefed))
        return NULL;
    xreplace(&publication->briefed, briefing.text.data);
    return publication->briefed;
}

char *publish_instructions(struct publication *publication)
{
    struct buf text = {0};
    buf_put(&text, "levi is a workbench for agents' instructions. Its prompts are personas, and "
                   "its resources are maps of rules.");
    publish_news(publication);
    if (publication->caller.sees_pages)
        buf_format(&text,
                   " You have joined the operator's screen as a guest. Your edits are drafts, and "
                   "a save waits for their yes. When the open panels change, so do your tools, "
                   "and your next result carries a new \"briefing\".\n\n%s",
                   publication->briefed ? publication->briefed : "");
    else if (!publication->caller.persona && !publication->toolbanks.count)
        buf_put(&text, " It has no tools, since the operator named no toolbank: they can start it "
                       "as `levi mcp TOOLBANK`.");
    return buf_take(&text);
}
