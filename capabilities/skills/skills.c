#include "capabilities/skills/skills.h"

#include "capabilities/notice.h"
#include "capabilities/policy.h"
#include "core/base/text.h"
#include "core/docs/refs.h"
#include "core/skills/local.h"
#include "core/skills/skill.h"

bool skills_may_load(struct doc *persona, struct view view)
{
    struct caller caller = {.persona = persona, .view = view, .app = view.app};
    AUTO_POLICY struct policy policy = policy_of(&caller);
    return policy_shows(&policy, SKILL_LOADER) &&
           policy_keeps(&policy, tools_find_built_in(SKILL_LOADER));
}

/* One in a folder that is not trusted yet is no mistake in the name. */
static bool exists(const char *name)
{
    struct skill skill;
    return skills_find(VIEW_DRAFTS, name, &skill, NULL) ||
           local_skills_find(local_skills_of(NULL), name);
}

static void warn(cJSON *warnings, const char *field, const char *text)
{
    AUTO_FREE char *sentence = xformat("%s: %s", field, text);
    json_push(warnings, json_string(sentence));
}

static void warn_of_skill(const cJSON *body, cJSON *warnings)
{
    const char *name = json_text_or(body, "name", "");
    if (skill_is_bare(body) && skills_outlive_document(name))
        return;
    skill_warn(body, warnings);
    if (local_skills_of(NULL)->trusted && local_skills_find(local_skills_of(NULL), name))
        warn(warnings, "name",
             "this folder's own skill has it too, and is the one that loads here");
}

void skills_warn(const struct doctype *type, const cJSON *body, cJSON *warnings)
{
    if (type == skill_type)
        warn_of_skill(body, warnings);
    JSON_EACH (name, type == persona_type ? json_get(body, "skills") : NULL) {
        struct skill skill;
        struct error err;
        if (exists(name->valuestring) && !skills_find(VIEW_DRAFTS, name->valuestring, &skill, &err))
            warn(warnings, "skills", err.text);
    }
}

void skills_fingerprint(struct buf *out, const cJSON *persona, struct view view)
{
    AUTO_SKILLS struct skills skills = skills_bound(view, persona);
    VEC_EACH (skill, skills) {
        buf_format(out, "\n%s", json_text_or(skill->body, "body", ""));
        JSON_EACH (file, json_get(skill->body, "files"))
            buf_format(out, "\n%s\n%s", json_text(file, "path"), json_text_or(file, "text", ""));
    }
}

static void notify(const char *text)
{
    notice("%s", text);
}

void skills_connect(void)
{
    static const struct skills_host host = {SKILL_LOADER, skills_built_in, skills_may_load, notify};
    skills_host_with(&host);
    refs_resolve_with(skill_type->known_as, exists);
    refs_doubt_with(skills_warn);
}
