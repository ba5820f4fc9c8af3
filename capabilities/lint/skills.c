/* What is wrong with the skills that a folder carries, which are not documents. */
#include "capabilities/lint/lint.h"
#include "core/base/text.h"
#include "core/formats/skill_folder.h"
#include "core/skills/local.h"
#include "core/skills/skill.h"

static void add(cJSON *all, const char *name, struct finding finding, const char *place,
                const char *message)
{
    AUTO_FREE char *placed = xformat("%s: %s", place, message);
    finding.message = placed;
    json_push(all, finding_json(&finding, skill_type->name, name));
}

static void check_one(const struct local_skills *project, const struct local_skill *skill,
                      cJSON *all)
{
    const char *place = local_skills_relative(project, skill->path);
    AUTO_JSON cJSON *warnings = json_array();
    struct error err;
    AUTO_JSON cJSON *whole =
        skill->body ? skill_folder_read(skill->path, SKILL_WHOLE, warnings, &err) : NULL;
    if (!whole) {
        /* A stranger's folder must not fail the check of one's own documents. */
        add(all, skill->name, (struct finding){"broken-skill", project->trusted}, place,
            skill->body ? err.text : skill->problem);
        return;
    }
    skill_warn(whole, warnings);
    const struct local_skill *first = local_skills_find(project, skill->name);
    if (!json_equal(first->body, skill->body))
        format_note(warnings, "it differs from %s, which has the same name and hides it",
                    local_skills_relative(project, first->path));
    JSON_EACH (warning, warnings)
        add(all, skill->name, (struct finding){"skill"}, place, warning->valuestring);
}

size_t lint_project_skills(const char *name, cJSON *all)
{
    const struct local_skills *project = local_skills_of(NULL);
    const char *first = NULL;
    size_t count = 0;
    VEC_EACH (skill, project->skills) {
        if (name && !text_same(name, skill->name))
            continue;
        check_one(project, skill, all);
        first = count++ ? first : skill->name;
    }
    AUTO_BUF struct buf trouble = {0};
    if (count && local_skills_trouble(project, &trouble))
        add(all, first, (struct finding){"skill-folder"}, project->folder, trouble.data);
    return count;
}
