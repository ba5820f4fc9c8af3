#include "core/docs/seeds.h"

#include "core/base/assets.h"
#include "core/base/text.h"
#include "core/docs/refs.h"
#include "core/docs/save.h"
#include "core/store/db.h"

#define FOLDER "seeds/starters/"

static int64_t hash_of(const struct asset *asset)
{
    return (int64_t)(text_hash(asset->json, strlen(asset->json)) >> 1);
}

static char *name_now(const char *type, const char *name)
{
    AUTO_QUERY struct query query = db_query(
        "SELECT name FROM seeds JOIN documents ON id = document WHERE seed = ? || '/' || ?",
        DB_TEXT(type), DB_TEXT(name));
    return db_row(&query) ? xstrdup(db_text(&query, 0)) : NULL;
}

/* Points references at what those starters are called now. False if one is gone. */
static bool follow_renames(const struct doctype *type, cJSON *body)
{
    AUTO_REFS struct refs refs = refs_in(type, body);
    VEC_EACH (ref, refs) {
        if (!ref_needs(ref))
            continue;
        AUTO_FREE char *name = name_now(ref->kind, ref->node->valuestring);
        if (!name)
            return false;
        xreplace(&ref->node->valuestring, name);
    }
    return true;
}

static void hydrate(const struct doctype *type, const struct asset *asset)
{
    const char *seed = asset->name + strlen(FOLDER);
    AUTO_JSON cJSON *body = json_parse(asset->json, NULL);
    struct error err;
    if (!doctype_accept(type, body, NULL, &err))
        die("%s: %s", asset->name, err.text);

    const struct doc *doc = doc_find(type, json_text(body, "name"), NULL);
    bool fresh = !doc && !db_run("SELECT 1 FROM seeds WHERE seed = ?", DB_TEXT(seed));
    bool outdated = doc && db_run("SELECT 1 FROM seeds WHERE seed = ? AND document = ?"
                                  " AND revision = ? AND hash != ?",
                                  DB_TEXT(seed), DB_TEXT(doc->id), DB_INT(doc->revision),
                                  DB_INT(hash_of(asset)));
    if (!(fresh || outdated) || !follow_renames(type, body))
        return;
    char new_id[ID_SIZE];
    id_new(new_id);
    const char *id = doc ? doc->id : new_id;
    long revision = save_body(type, id, body, "starter", true);
    db_run("INSERT OR REPLACE INTO seeds VALUES(?, ?, ?, ?)", DB_TEXT(seed), DB_INT(hash_of(asset)),
           DB_TEXT(id), DB_INT(revision));
}

bool seeds_hydrate(struct error *err)
{
    int64_t edition = 0;
    for (const struct asset *asset = assets; asset->name; asset++)
        if (text_starts(asset->name, FOLDER))
            edition ^= hash_of(asset);
    int64_t hydrated = db_state("starters");
    /* Older starters will do, where insisting on the new would keep the store from being read. */
    if (hydrated == edition || (hydrated && !db_writable(NULL)))
        return true;

    save_begin();
    for (const struct doctype *type = doctypes; type->name; type++) {
        AUTO_FREE char *folder = xformat(FOLDER "%s/", type->name);
        for (const struct asset *asset = assets; asset->name; asset++)
            if (text_starts(asset->name, folder))
                hydrate(type, asset);
    }
    db_run("INSERT OR REPLACE INTO state VALUES('starters', ?)", DB_INT(edition));
    return save_end(true, err);
}

struct doc *seeds_find(const struct doctype *type, const char *name)
{
    AUTO_FREE char *now = name_now(type->name, name);
    return doc_find(type, now ? now : name, NULL);
}
