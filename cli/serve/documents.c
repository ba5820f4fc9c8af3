#include "cli/serve/documents.h"

#include <strings.h>

#include "capabilities/apps/app.h"
#include "cli/serve/documents_write.h"
#include "cli/serve/listing.h"
#include "cli/serve/routes.h"
#include "core/base/text.h"
#include "core/chat/spend.h"
#include "core/docs/save.h"
#include "core/formats/yaml.h"
#include "core/net/url.h"

enum { MOST_LISTED = 250 };

static bool is_reading(const struct visit *visit)
{
    return text_same(visit->route->method, "GET");
}

/* Answers, and gives NULL, unless the app may do this to the collection. */
static const struct doctype *collection_of(struct visit *visit)
{
    const char *name = json_text(visit->path, "collection");
    if (!app_may(visit->app, "db", name))
        visit_absent(visit);
    else if (!is_reading(visit) && !app_may_write(visit->app, name))
        visit_fail(visit, 403, "this app may only read %s", name);
    else
        return doctype_find(name, NULL);
    return NULL;
}

static struct doc *find_saved(const struct doctype *type, const char *name)
{
    struct doc *doc = doc_find(type, name, NULL);
    return doc && doc->revision ? doc : NULL;
}

/* An ETag has its quotes and no comma, so finding it in a list is finding it whole. */
static bool matches(const char *tags, const struct doc *doc)
{
    AUTO_FREE char *etag = doc ? listing_etag(doc) : NULL;
    return doc && tags && (text_same(tags, "*") || strstr(tags, etag));
}

/* Gives 0, or the status of the refusal. */
static int check_conditions(const struct visit *visit, const struct doc *doc, struct error *err)
{
    const char *if_match = visit_header(visit, "if-match");
    if (if_match && !matches(if_match, doc)) {
        error_set(err, "it has changed since that ETag; read it again");
        return 412;
    }
    if (matches(visit_header(visit, "if-none-match"), doc)) {
        error_set(err, "it exists already");
        return is_reading(visit) ? 304 : 412;
    }
    if (!doc || if_match || is_reading(visit))
        return 0;
    error_set(err, "send its ETag as If-Match, so that nobody's change is lost; or * for any");
    return 428;
}

static void set_etag(struct visit *visit, const struct doc *doc)
{
    AUTO_FREE char *etag = listing_etag(doc);
    visit_set_header(visit, "ETag", etag);
}

/* Where a page starts. The name that ended the last page may have gone since. */
static size_t position_after(struct docs docs, const char *name)
{
    size_t at = 0;
    for (; name && at < docs.count; at++) {
        int order = strcasecmp(docs.at[at]->name, name);
        if ((order ? order : strcmp(docs.at[at]->name, name)) > 0)
            break;
    }
    return at;
}

void documents_list(struct visit *visit, const struct doctype *type)
{
    int64_t limit = visit_number(visit, "limit", MOST_LISTED, 1, MOST_LISTED);
    if (limit < 0)
        return;
    struct docs docs = docs_of(type);
    size_t at = position_after(docs, json_text(visit->query, "after"));
    cJSON *summaries = json_array();
    for (size_t end = MIN(docs.count, at + (size_t)limit); at < end; at++)
        json_push(summaries, listing_summary(docs.at[at]));
    if (at < docs.count) {
        AUTO_FREE char *after = url_escaped("", docs.at[at - 1]->name);
        AUTO_FREE char *link = xformat("</db/%s%s?limit=%d&after=%s>; rel=\"next\"", type->name,
                                       doctype_ending(type), (int)limit, after);
        visit_set_header(visit, "Link", link);
    }
    visit_json(visit, 200, summaries);
}

static void list(struct visit *visit)
{
    const struct doctype *type = collection_of(visit);
    if (type)
        documents_list(visit, type);
}

static void show(struct visit *visit)
{
    const struct doctype *type = collection_of(visit);
    if (!type)
        return;
    struct doc *doc = find_saved(type, json_text(visit->path, "name"));
    if (!doc) {
        visit_absent(visit);
        return;
    }
    struct error err;
    int refusal = check_conditions(visit, doc, &err);
    cJSON *body = refusal ? NULL : listing_body(doc);
    set_etag(visit, doc);
    if (body)
        visit_json(visit, 200, body);
    else if (refusal == 304)
        visit_reply(visit, 304, NULL, NULL, 0);
    else
        visit_fail(visit, refusal, "%s", err.text);
}

/* Ends the save that was begun. Answers, and gives false, unless it was committed. */
static bool commit(struct visit *visit, int refusal, struct error *err)
{
    if (save_end(!refusal, err))
        return true;
    visit_fail(visit, refusal ? refusal : 503, "%s", err->text);
    return false;
}

static bool fill_in(cJSON *body, const char *field, const char *value, struct error *err)
{
    if (!text_same(json_text_or(body, field, value), value))
        return fail(err, "%s: the path says \"%.128s\"; make them agree", field, value);
    json_set_text(body, field, value);
    return true;
}

static int write_body(struct visit *visit, const struct doctype *type, const char *name,
                      struct doc *doc, struct error *err)
{
    AUTO_JSON cJSON *body = json_copy(visit->body);
    if (visit->size > YAML_LIMIT) {
        error_set(err, "a document may have %d MiB at most", YAML_LIMIT >> 20);
        return 413;
    }
    if (!fill_in(body, "type", type->name, err) || !fill_in(body, "name", name, err))
        return 400;
    if (doc && !json_get(visit->path, "name")) {
        error_set(err, "there is already a %s \"%s\"", type->name, name);
        return 409;
    }
    if (doc)
        listing_restore(doc, body);
    int refusal = check_conditions(visit, doc, err);
    return refusal ? refusal : documents_write(visit->app, type, doc, body, err);
}

void documents_save(struct visit *visit, const struct doctype *type)
{
    const char *name = json_text_or(visit->path, "name", json_text_or(visit->body, "name", ""));
    struct error err;
    save_begin();
    struct doc *before = find_saved(type, name);
    if (!commit(visit, write_body(visit, type, name, before, &err), &err))
        return;
    struct doc *doc = find_saved(type, name);
    if (!doc) {
        visit_fail(visit, 409, "it was saved, but someone has removed or renamed it since");
        return;
    }
    AUTO_FREE char *folder = xformat("/db/%s%s/", type->name, doctype_ending(type));
    AUTO_FREE char *location = before ? NULL : url_escaped(folder, name);
    cJSON *summary = listing_summary(doc);
    /* Only this warning, since the others tell of collections that may not be the app's. */
    cJSON *warnings = json_array_at(summary, "warnings");
    spend_warn(type, doc_saved(doc), warnings);
    if (!json_first(warnings))
        json_remove(summary, warnings);
    visit_set_header(visit, "Location", location);
    set_etag(visit, doc);
    visit_json(visit, before ? 200 : 201, summary);
}

static void save(struct visit *visit)
{
    const struct doctype *type = collection_of(visit);
    if (type)
        documents_save(visit, type);
}

static void erase(struct visit *visit)
{
    const struct doctype *type = collection_of(visit);
    if (!type)
        return;
    struct error err;
    save_begin();
    struct doc *doc = find_saved(type, json_text(visit->path, "name"));
    if (!doc) {
        save_end(false, &err);
        visit_absent(visit);
        return;
    }
    int refusal = check_conditions(visit, doc, &err);
    if (commit(visit, refusal ? refusal : documents_delete(doc, &err), &err))
        visit_reply(visit, 204, NULL, NULL, 0);
}

#define CONDITIONS " If-Match If-None-Match "

const struct api_route document_routes[] = {
    {"GET", "/db/{collection}", list, "List a collection's documents, a page at a time",
     .query = " limit after "},
    {"POST", "/db/{collection}", save, "Create a document", "document", .status = 201},
    {"GET", "/db/{collection}/{name}", show, "Read a document, with its ETag",
     .headers = CONDITIONS},
    {"PUT", "/db/{collection}/{name}", save, "Create a document, or replace one with If-Match",
     "document", .headers = CONDITIONS},
    {"DELETE", "/db/{collection}/{name}", erase, "Delete a document, with If-Match", .status = 204,
     .headers = CONDITIONS},
    {0},
};
