#include "core/skills/layers.h"

#include "core/base/index.h"
#include "core/base/text.h"
#include "core/docs/draft.h"
#include "core/formats/skill_folder.h"
#include "core/projects/project.h"
#include "core/skills/local.h"
#include "core/skills/skill.h"

const char *const layer_names[LAYERS] = {"project", "user", "built-in"};

static const struct skills_host *host;

void skills_host_with(const struct skills_host *given)
{
    host = given;
}

const struct skills_host *skills_host(void)
{
    return host;
}

void skills_free(struct skills *skills)
{
    VEC_FREE(*skills);
}

static const cJSON *built_in(void)
{
    return host ? host->built_in() : NULL;
}

/* Making them means reading every tool's declaration, which most names can do without. */
static const cJSON *built_in_called(const char *name)
{
    return text_starts(name, BUILT_IN_PREFIX) ? json_find_by(built_in(), "name", name) : NULL;
}

static struct local_skills *local_to(struct view view)
{
    if (!view.project)
        return local_skills_of(NULL);
    /* A project with no folder has no skills, rather than those of the working folder. */
    AUTO_FREE char *own = project_folder(view, NULL);
    return local_skills_of(own ? own : "/dev/null");
}

static const struct local_skill *trusted_skill(const struct local_skills *project, const char *name)
{
    return project->trusted ? local_skills_find(project, name) : NULL;
}

static bool resolve(const struct local_skills *project, struct view view, const char *name,
                    struct skill *out)
{
    const struct local_skill *local = trusted_skill(project, name);
    struct doc *doc = doc_find(skill_type, name, NULL);
    const cJSON *own = doc ? doc_wording(doc, view) : NULL;
    bool speaks = !skill_is_bare(own);
    const cJSON *lowest = built_in_called(name);
    if (local)
        *out = (struct skill){local->name, LAYER_PROJECT, local->body, .path = local->path,
                              .overrides = speaks || lowest};
    else if (own && (speaks || !lowest))
        *out = (struct skill){doc->name, LAYER_USER, own, .overrides = lowest};
    else if (lowest)
        *out = (struct skill){json_text(lowest, "name"), LAYER_BUILT_IN, lowest};
    else
        return false;
    out->doc = own ? doc : NULL;
    out->off = json_true(own, "off");
    return true;
}

static int by_name(const void *a, const void *b)
{
    return strcmp(((const struct skill *)a)->name, ((const struct skill *)b)->name);
}

static void add_once(struct skills *skills, struct index *seen, const struct local_skills *project,
                     struct view view, const char *name)
{
    struct skill skill;
    if (index_add(seen, name, 0) && resolve(project, view, name, &skill))
        VEC_PUSH(*skills, skill);
}

static struct skills list_in(const struct local_skills *project, struct view view)
{
    struct skills skills = {0};
    AUTO_INDEX struct index seen = {0};
    struct docs docs = docs_of(skill_type);
    VEC_EACH (local, project->skills)
        add_once(&skills, &seen, project, view, local->name);
    VEC_EACH (doc, docs)
        add_once(&skills, &seen, project, view, (*doc)->name);
    JSON_EACH (body, built_in())
        add_once(&skills, &seen, project, view, json_text(body, "name"));
    VEC_SORT(skills, by_name);
    return skills;
}

struct skills skills_list(struct view view)
{
    struct local_skills *project = local_to(view);
    local_skills_freshen(project);
    return list_in(project, view);
}

static bool explain_absence(const struct local_skills *project, struct view view, const char *name,
                            struct error *err)
{
    VEC_EACH (local, project->skills) {
        if (!text_same(local->name, name))
            continue;
        if (!project->trusted)
            return fail(err, "skill \"%s\" is this folder's own, and loads only after: levi trust",
                        name);
        return fail(err, "skill \"%s\" is broken: %s", name, local->problem);
    }
    AUTO_SKILLS struct skills skills = list_in(project, view);
    struct nearest nearest = {.word = name};
    VEC_EACH (skill, skills)
        text_consider(&nearest, skill->name);
    if (nearest.best)
        return fail(err, "there is no skill \"%s\"; did you mean \"%s\"?", name, nearest.best);
    return fail(err, "there is no skill \"%.128s\"", name);
}

bool skills_find(struct view view, const char *name, struct skill *out, struct error *err)
{
    const struct local_skills *project = local_to(view);
    return resolve(project, view, name, out) || (err && explain_absence(project, view, name, err));
}

/* Once, since every request and every card of the deck comes this way. */
static void mention_distrust(const char *name, const char *folder)
{
    static bool mentioned;
    if (mentioned || !host)
        return;
    mentioned = true;
    AUTO_FREE char *text =
        xformat("%s has its own skill \"%s\", which loads only after: levi trust%s",
                folder ? folder : "This folder", name, folder ? ", in that folder" : "");
    host->notify(text);
}

struct skills skills_bound(struct view view, const cJSON *persona)
{
    struct skills skills = {0};
    const cJSON *names = json_get(persona, "skills");
    if (!json_first(names))
        return skills;
    const struct local_skills *project = local_to(view);
    JSON_EACH (name, names) {
        struct skill skill;
        if (!project->trusted && local_skills_find(project, name->valuestring))
            mention_distrust(name->valuestring, view.project ? project->folder : NULL);
        if (resolve(project, view, name->valuestring, &skill) && !skill.off)
            VEC_PUSH(skills, skill);
    }
    return skills;
}

bool skills_drafted(const cJSON *persona)
{
    JSON_EACH (name, json_get(persona, "skills")) {
        struct doc *doc = doc_find(skill_type, name->valuestring, NULL);
        if (doc && draft_changed(doc) &&
            (!trusted_skill(local_skills_of(NULL), doc->name) || draft_differs(doc, "off")))
            return true;
    }
    return false;
}

void skills_refresh(struct view view)
{
    local_skills_refresh(local_to(view));
}

bool skills_outlive_document(const char *name)
{
    return built_in_called(name) || trusted_skill(local_skills_of(NULL), name);
}

bool skills_follow_rename(const char *from, const char *to)
{
    if (trusted_skill(local_skills_of(NULL), from))
        return false;
    struct doc *doc = doc_find(skill_type, from, NULL);
    doc = doc ? doc : doc_find(skill_type, to, NULL);
    return !built_in_called(from) || (doc && !skill_is_bare(doc_saved(doc)));
}

cJSON *skill_whole(const struct skill *skill, struct error *err)
{
    if (!skill->path)
        return json_copy(skill->body);
    cJSON *body = skill_folder_read(skill->path, SKILL_WHOLE, NULL, err);
    if (!body)
        error_prefix(err, "skill \"%s\"", skill->name);
    return body;
}

bool skills_keep_files(struct view view, cJSON *body, struct error *err)
{
    struct skill skill;
    if (json_get(body, "files") || !skills_find(view, json_text_or(body, "name", ""), &skill, NULL))
        return true;
    /* A hidden skill of the user's keeps its own. */
    const cJSON *own = skill.doc ? doc_wording(skill.doc, view) : NULL;
    AUTO_JSON cJSON *whole = skill_is_bare(own) ? skill_whole(&skill, err) : json_copy(own);
    json_set(body, "files", json_copy(json_get(whole, "files")));
    return whole;
}
