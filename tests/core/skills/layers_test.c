#include <unistd.h>

#include "capabilities/tools.h"
#include "core/skills/layers.h"
#include "core/skills/local.h"
#include "core/skills/skill.h"
#include "tests/capabilities/skilled.h"
#include "tests/core/docs/scratch.h"
#include "tests/support/dice.h"

Test(skill_layers, a_path_that_fits_stays_inside)
{
    static const char *const pieces[] = {"a", "b.md", ".", "..", "/", "/", "\\", "...", "é"};
    struct dice dice = {7};
    int fitted = 0;
    for (int round = 0; round < 5000; round++) {
        AUTO_BUF struct buf path = {0};
        for (size_t count = dice_roll(&dice, 7); count--;)
            buf_put(&path, DICE_PICK(&dice, pieces));
        AUTO_FREE char *fenced = xformat("/%s/", buf_text(&path));
        bool plain = !strstr(fenced, "//") && !strstr(fenced, "/./") && !strstr(fenced, "/../") &&
                     !strchr(fenced, '\\');
        cr_assert_eq(skill_path_fits(buf_text(&path), NULL), plain, "%s", fenced);
        fitted += plain;
    }
    cr_assert_gt(fitted, 100);
}

static struct view project_in(struct sandbox *box, const char *name)
{
    const char *body = sandbox_format(box, "{'kind':'local','path':'%s/%s'}", box->home, name);
    return (struct view){.project = scratch_saved(project_type, name, body)};
}

Test(skill_layers, each_folder_has_its_own_skills_and_trust)
{
    AUTO_SCRATCH struct sandbox *box = scratch_open();
    skilled_write(box, "one/" DEPLOY, "deploy", "ship");
    skilled_write(box, "two/" DEPLOY, "deploy", "sail");
    scratch_saved(skill_type, "deploy", "{'body':'Mine.'}");
    struct view one = project_in(box, "one"), two = project_in(box, "two");
    cr_assert(
        local_skills_trust(local_skills_of(sandbox_format(box, "%s/one", box->home)), true, NULL));
    struct skill skill;
    cr_assert(skills_find(two, "deploy", &skill, NULL));
    expect_same(json_text(skill.body, "body"), "Mine.");

    unsigned long version = local_skills_version();
    skills_refresh(one);
    cr_assert_eq(local_skills_version(), version);
    skilled_write(box, "one/" DEPLOY, "deploy", "ship sooner");
    skills_refresh(one);
    cr_assert_gt(local_skills_version(), version);
    cr_assert(skills_find(one, "deploy", &skill, NULL) && skill.overrides);
    expect_same(json_text(skill.body, "body"), "How to ship sooner.\n");
}

Test(skill_layers, an_override_keeps_the_files_unless_it_brings_its_own)
{
    AUTO_SCRATCH struct sandbox *box = scratch_open();
    cr_assert(tools_load(NULL) && chdir(box->home) == 0);
    AUTO_JSON cJSON *without = scratch_json("{'name':'levi-time','body':'Mine.'}");
    AUTO_JSON cJSON *with = scratch_json("{'name':'levi-time','files':[]}");
    cr_assert(skills_keep_files(VIEW_SAVED, without, NULL));
    cr_assert(skills_keep_files(VIEW_SAVED, with, NULL));
    cr_assert(json_find_by(json_get(without, "files"), "path", "references/time_wait.json"));
    expect_json(json_get(with, "files"), "[]");
}

Test(skill_layers, every_set_of_tools_makes_a_sound_skill)
{
    cr_assert(tools_load(NULL));
    size_t files = 0;
    JSON_EACH (skill, skills_host()->built_in()) {
        AUTO_JSON cJSON *body = json_copy(skill);
        AUTO_JSON cJSON *warnings = json_array();
        struct error err;
        cr_assert(doctype_accept(skill_type, body, NULL, &err), "%s", err.text);
        skill_warn(body, warnings);
        expect_json(warnings, "[]");
        files += json_count(json_get(body, "files"));
    }
    cr_assert_eq(files, tools_built_in().count);
}

Test(skill_layers, a_scan_stops_at_its_limit_and_says_so)
{
    AUTO_SCRATCH struct sandbox *box = scratch_open();
    for (int i = 0; i <= PROJECT_SKILLS; i++)
        sandbox_write(box, sandbox_format(box, ".agents/skills/s%d/SKILL.md", i), "Hi.");
    struct local_skills *project = local_skills_of(box->home);
    AUTO_BUF struct buf trouble = {0};
    cr_assert(local_skills_trust(project, true, NULL) && local_skills_trouble(project, &trouble));
    cr_assert_eq(project->skills.count, PROJECT_SKILLS);
    expect_contains(trouble.data, "the limits are 1000 skills");

    for (int i = 0; i < 20; i++)
        cr_assert_eq(
            truncate(
                sandbox_write(box, sandbox_format(box, "big/.agents/skills/s%d/SKILL.md", i), ""),
                1 << 30),
            0);
    project = local_skills_of(sandbox_format(box, "%s/big", box->home));
    cr_assert(project->overfull && project->skills.count == 16);
}

Test(skill_layers, a_rename_leaves_personas_loading_what_they_did)
{
    AUTO_SCRATCH struct sandbox *box = scratch_open();
    cr_assert(tools_load(NULL) && chdir(box->home) == 0);
    skilled_write(box, DEPLOY, "deploy", "ship");
    cr_assert(local_skills_trust(local_skills_of(NULL), true, NULL));
    struct doc *skills[] = {scratch_saved(skill_type, "memo", "{'body':'Mine.'}"),
                            scratch_saved(skill_type, "deploy", "{'body':'Hidden.'}"),
                            scratch_saved(skill_type, "levi-time", "{'body':'An override.'}"),
                            scratch_saved(skill_type, "levi-deck", "{}")};
    const char *names = "{'skills':['memo','deploy','levi-time','levi-deck']}";
    struct doc *kept = scratch_saved(persona_type, "p", names);
    struct doc *drafted = scratch_draft(persona_type, "q", names);
    for (size_t i = 0; i < COUNT(skills); i++) {
        scratch_set(skills[i], "name", sandbox_format(box, "'n%zu'", i), BY_OPERATOR);
        scratch_save(skills[i]);
    }
    const char *wanted = "[\"n0\", \"deploy\", \"n2\", \"levi-deck\"]";
    expect_json(json_get(doc_saved(kept), "skills"), wanted);
    expect_json(json_get(draft_body(drafted), "skills"), wanted);
    cr_assert_eq(kept->revision, 3);
}

Test(skill_layers, reading_ahead_never_shows_half_a_folder)
{
    AUTO_SCRATCH struct sandbox *box = scratch_open();
    for (int i = 0; i < 300; i++)
        sandbox_write(box, sandbox_format(box, ".agents/skills/s%d/SKILL.md", i), "Do it.\n");
    cr_assert_eq(chdir(box->home), 0);
    local_skills_read_ahead();
    cr_assert_eq(local_skills_of(NULL)->skills.count, 300);
    cr_assert_not_null(local_skills_find(local_skills_of(NULL), "s99"));
}
