#include "tests/capabilities/skilled.h"

Test(skill_check, a_folders_broken_skills_are_reported)
{
    AUTO_BOX struct sandbox *box = skilled_open();
    sandbox_write(box, ".agents/skills/blank/SKILL.md", "");
    skilled_write(box, ".claude/skills/deploy", "deploy", "ship otherwise");
    const char *report = levi_ok(box, "check");
    expect_contains(report, "skill blank: warning: .agents/skills/blank: SKILL.md:1: this file is");
    expect_contains(report, "it differs from .agents/skills/deploy");
    expect_contains(report, "load only after: levi trust");
    levi_ok(box, "trust", "--yes");
    expect_contains(expect_failure(levi(box, "check"), 1, "1 error"), "[broken-skill]");
    expect_lacks(levi_ok(box, "check", "skill", "deploy"), "blank");
    expect_same(levi_ok(box, "check", "skill", "levi-time"), "");
    expect_failure(levi(box, "check", "skill", "nothing"), 1, "there is no skill");
    expect_contains(levi(box, "list", "skill")->err, ".agents/skills/blank is left out");
}

Test(skill_check, a_trial_reads_the_real_skill)
{
    AUTO_BOX struct sandbox *box = skilled_open();
    desk_import(box, "{type: persona, name: ada, skills: [memo],"
                     " trials: [{ask: A memo, expect: {calls: load_skill}}]}");
    mock_call(box->mock, "load_skill", "{\"name\": \"memo\"}");
    mock_call(box->mock, "load_skill", "{\"name\": \"spare\"}");
    mock_say(box->mock, "Done.");
    levi_ok(box, "test", "ada", "--repeat", "1");
    expect_contains(tool_result(box, 2), "Lead with the ask.");
    expect_refusal(box, 3, "not one of your skills");
}
