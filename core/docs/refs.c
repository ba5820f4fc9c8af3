#include "core/docs/refs.h"

#include "core/base/index.h"
#include "core/base/text.h"
#include "core/docs/draft.h"
#include "core/docs/patch.h"
#include "core/docs/schema.h"
#include "core/skills/layers.h"
#include "core/store/db.h"

struct resolver {
    const char *kind;
    bool (*exists)(const char *name);
};

static VEC(struct resolver) resolvers;
static VEC(doubt_fn *) doubts;

void ref_set(const struct ref *ref, const char *name)
{
    AUTO_FREE char *whole = xformat("%.*s%s", (int)ref->lead, ref->node->valuestring, name);
    xreplace(&ref->node->valuestring, whole);
}

const struct doctype *ref_needs(const struct ref *ref)
{
    return ref->lead ? NULL : doctype_of_kind(ref->kind);
}

static bool may_refer(const cJSON *schema, const char *kind)
{
    const char *own = json_text(schema, "x-ref");
    if ((own && (!kind || text_same(own, kind))) || json_get(schema, "x-ref-after") ||
        json_get(schema, "x-ref-by"))
        return true;
    JSON_EACH (property, json_get(schema, "properties"))
        if (may_refer(property, kind))
            return true;
    return json_get(schema, "items") && may_refer(json_get(schema, "items"), kind);
}

static void collect(struct refs *refs, const char *wanted, const cJSON *schema, cJSON *value,
                    const char *field)
{
    const char *kind = cJSON_IsString(value) ? json_text(schema, "x-ref") : NULL;
    if (kind && (!wanted || text_same(kind, wanted))) {
        const struct doctype *type = doctype_of_kind(kind);
        bool built_in = json_find(json_get(schema, "x-also"), value->valuestring) &&
                        !(type && doc_find(type, value->valuestring, NULL));
        if (!built_in)
            VEC_PUSH(*refs, (struct ref){kind, field, value});
    }
    JSON_EACH (lead, cJSON_IsString(value) ? json_get(schema, "x-ref-after") : NULL)
        if (text_starts(value->valuestring, lead->string) &&
            (!wanted || text_same(lead->valuestring, wanted)))
            VEC_PUSH(*refs, (struct ref){lead->valuestring, field, value, strlen(lead->string)});
    JSON_EACH (cases, json_get(schema, "x-ref-by"))
        collect(refs, wanted, json_get(cases, json_text_or(value, cases->string, "")), value,
                field);
    if (cJSON_IsObject(value)) {
        const cJSON *properties = json_get(schema, "properties"), *inner;
        JSON_EACH (child, value)
            if ((inner = json_get(properties, child->string)))
                collect(refs, wanted, inner, child, field ? field : child->string);
        return;
    }
    /* A list may be long, and its schema can tell where there is nothing to find. */
    if (!json_first(value) || !may_refer(schema, wanted))
        return;
    const cJSON *items = json_get(schema, "items");
    AUTO_JSON cJSON *narrow =
        json_get(schema, "x-key") ? schema_narrow(items, may_refer, wanted) : NULL;
    JSON_EACH (child, value)
        collect(refs, wanted, narrow ? narrow : items, child, field);
}

/* The type called `kind`, if its names stand among others'. */
static const struct doctype *loose_type(const char *kind)
{
    const struct doctype *type = kind ? doctype_find(kind, NULL) : NULL;
    return type && type->known_as ? type : NULL;
}

static const char *spelling_of(const char *kind)
{
    const struct doctype *type = loose_type(kind);
    return type ? type->known_as : kind;
}

/* The same, if it is named by what comes before a dot. */
static const struct doctype *prefix_type(const char *kind)
{
    const struct doctype *type = loose_type(kind);
    return type && type->prefixes ? type : NULL;
}

/* A NULL kind stands for all. */
static struct refs refs_to(const struct doctype *type, const cJSON *body, const char *kind)
{
    struct refs refs = {0};
    collect(&refs, spelling_of(kind), doctype_schema(type), (cJSON *)body, NULL);
    if (!text_same(kind, spelling_of(kind)))
        collect(&refs, kind, doctype_schema(type), (cJSON *)body, NULL);
    return refs;
}

struct refs refs_in(const struct doctype *type, const cJSON *body)
{
    return refs_to(type, body, NULL);
}

void refs_free(struct refs *refs)
{
    VEC_FREE(*refs);
}

static bool is_to(const struct ref *ref, const struct doctype *by_prefix, const char *name)
{
    const char *text = ref_name(ref);
    if (!name || !by_prefix || text_same(ref->kind, by_prefix->name))
        return !name || text_same(text, name);
    if (!text_starts(text, name) || text[strlen(name)] != '.' || refs_known(REFS_OWN_TOOL, text))
        return false;
    /* An app without actions may share its name with the owner of those tools. */
    return by_prefix != app_type ||
           (!doc_find(service_type, name, NULL) && !refs_known(REFS_SYSTEM, text));
}

bool refs_names(const struct doctype *type, const cJSON *body, const char *kind, const char *name)
{
    AUTO_REFS struct refs refs = refs_to(type, body, kind);
    const struct doctype *by_prefix = prefix_type(kind);
    VEC_EACH (ref, refs)
        if (is_to(ref, by_prefix, name))
            return true;
    return false;
}

void refs_rename(const struct doctype *type, cJSON *body, const char *kind, const char *from,
                 const char *to)
{
    if (text_same(kind, skill_type->name) && !skills_follow_rename(from, to))
        return;
    AUTO_REFS struct refs refs = refs_to(type, body, kind);
    const struct doctype *by_prefix = prefix_type(kind);
    VEC_EACH (ref, refs) {
        if (!is_to(ref, by_prefix, from))
            continue;
        AUTO_FREE char *renamed = xformat("%s%s", to, ref_name(ref) + strlen(from));
        ref_set(ref, renamed);
    }
}

bool refs_check_new(const struct doctype *type, const cJSON *body, const cJSON *before,
                    struct error *err)
{
    /* A long list that is borrowed whole has nothing new. */
    AUTO_JSON cJSON *fresh = json_object();
    JSON_EACH (field, body) {
        const cJSON *old = json_get(before, field->string);
        if (!cJSON_IsArray(field) || field->child != json_first(old))
            json_set(fresh, field->string, sketch_borrow(field));
    }
    for (const struct doctype *target = doctypes; target->name; target++) {
        if (!doctype_of_kind(target->name))
            continue;
        AUTO_REFS struct refs refs = refs_to(type, fresh, target->name);
        VEC_EACH (ref, refs) {
            const char *name = ref_name(ref);
            if (ref_needs(ref) && !doc_find(target, name, err) &&
                !refs_names(type, before, ref->kind, name))
                return fail_in(err, "%s", ref->field);
        }
    }
    return true;
}

void refs_resolve_with(const char *kind, bool (*exists)(const char *name))
{
    VEC_PUSH(resolvers, (struct resolver){kind, exists});
}

bool refs_known(const char *kind, const char *name)
{
    VEC_EACH (resolver, resolvers)
        if (text_same(resolver->kind, kind))
            return resolver->exists(name);
    const struct doctype *type = doctype_of_kind(kind);
    return type && doc_find(type, name, NULL);
}

/* One warning for each field, since another program's agent may name dozens of its tools. */
void refs_warn_of_names(const struct doctype *type, const cJSON *body, cJSON *warnings)
{
    AUTO_REFS struct refs refs = refs_in(type, body);
    AUTO_JSON cJSON *missing = json_object();
    VEC_EACH (ref, refs) {
        const char *name = ref_name(ref);
        if (ref_needs(ref) || refs_known(ref->kind, name) ||
            (ref->lead && refs_known(REFS_SYSTEM, name)))
            continue;
        AUTO_FREE char *lead = xformat("%s: there is no %s", ref->field, ref->kind);
        if (!json_find(json_array_at(missing, lead), name))
            json_push(json_get(missing, lead), json_string(name));
    }
    JSON_EACH (names, missing) {
        AUTO_BUF struct buf warning = {0};
        buf_put(&warning, names->string);
        JSON_EACH (name, names)
            buf_format(&warning, "%s \"%s\"",
                       name == names->child ? ""
                       : name->next         ? ","
                                            : " or",
                       name->valuestring);
        if (!json_find(warnings, warning.data))
            json_push(warnings, json_string(warning.data));
    }
}

void refs_doubt_with(doubt_fn *doubt)
{
    VEC_PUSH(doubts, doubt);
}

void refs_warn(const struct doctype *type, const cJSON *body, cJSON *warnings)
{
    refs_warn_of_names(type, body, warnings);
    VEC_EACH (doubt, doubts)
        (*doubt)(type, body, warnings);
}

static int by_name(const void *a, const void *b)
{
    return strcmp((*(struct doc *const *)a)->name, (*(struct doc *const *)b)->name);
}

/* May give a document twice: each DISTINCT or IN would cost a temporary table. */
static struct query saved_users(const char *kind, const char *name, bool by_prefix)
{
    if (!name)
        return db_query("SELECT type, id FROM refs JOIN documents ON id = document WHERE kind = ?",
                        DB_TEXT(kind));
    return db_query("SELECT type, id FROM refs JOIN documents ON id = document WHERE kind = ?1"
                    " AND refs.name BETWEEN ?2 AND ?2 || '/'"
                    " AND (refs.name = ?2 OR (?3 AND refs.name > ?2 || '.'))",
                    DB_TEXT(kind), DB_TEXT(name), DB_INT(by_prefix));
}

struct users refs_users(const char *kind, const char *name, struct view view)
{
    struct users users = {0};
    const struct doctype *by_prefix = prefix_type(kind);
    AUTO_INDEX struct index seen = {0};
    const char *spellings[] = {kind, spelling_of(kind)};
    for (size_t i = text_same(spellings[0], spellings[1]); i < COUNT(spellings); i++) {
        AUTO_QUERY struct query query = saved_users(spellings[i], name, by_prefix);
        while (db_row(&query)) {
            const struct doctype *type = doctype_find(db_text(&query, 0), NULL);
            struct doc *doc = type ? doc_by_id(type, db_text(&query, 1), false) : NULL;
            if (doc_exists(doc) && index_add(&seen, doc->id, 0) &&
                !(view.drafts && draft_changed(doc)) &&
                (!by_prefix || refs_names(type, doc_saved(doc), kind, name)))
                VEC_PUSH(users, doc);
        }
    }
    struct docs drafts = view.drafts ? drafts_all() : (struct docs){0};
    VEC_EACH (doc, drafts)
        if (refs_names((*doc)->type, draft_body(*doc), kind, name) ||
            refs_names((*doc)->type, draft_trusted(*doc), kind, name))
            VEC_PUSH(users, *doc);
    VEC_SORT(users, by_name);
    return users;
}
