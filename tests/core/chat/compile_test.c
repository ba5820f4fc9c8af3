#include "core/chat/compile.h"
#include "tests/core/docs/scratch.h"
#include "tests/support/dice.h"

static void expect_covered(const struct compiled *compiled)
{
    size_t at = 0;
    VEC_EACH (span, compiled->spans) {
        cr_assert(at <= span->start && span->start < span->end);
        cr_assert_geq(strspn(compiled->text.data + at, "\n"), span->start - at);
        cr_assert_eq(compiled->text.data[span->end - 1], '\n');
        at = span->end;
    }
    cr_assert_eq(at, compiled->text.length);
}

Test(compiler, the_source_map_covers_every_line)
{
    AUTO_SCRATCH struct sandbox *box = scratch_open();
    struct doc *map = scratch_draft(map_type, "m", "{}");
    struct doc *persona = scratch_draft(persona_type, "p", "{'maps':['m']}");
    AUTO_JSON cJSON *pages = scratch_json("[{'surface':'ai:hud','briefing':'One.\\n\\nTwo.'}]");
    struct dice dice = {1};
    for (int round = 0; round < 100; round++) {
        AUTO_FREE char *prompt = dice_text(&dice, 6);
        cJSON *rules = json_array();
        size_t count = 1 + dice_roll(&dice, 4);
        for (size_t i = 0; i < count; i++) {
            AUTO_FREE char *words = dice_text(&dice, 6);
            cJSON *rule = json_push(rules, scratch_json("{'kind':'must'}"));
            json_set_text(rule, "text", *words ? words : "Act.");
            json_set_text(rule, "why", prompt);
        }
        cr_assert(draft_set(map, "rules", rules, BY_OPERATOR, NULL));
        cr_assert(draft_set(persona, "prompt", json_string(prompt), BY_OPERATOR, NULL));

        AUTO_COMPILED struct compiled compiled = compile_persona(persona, VIEW_DRAFTS, pages);

        expect_covered(&compiled);
        cr_assert_eq(compiled.spans.count, count + 2 + !text_blank(prompt));
    }
}

Test(compiler, a_view_leaves_out_one_rule_and_its_links)
{
    AUTO_SCRATCH struct sandbox *box = scratch_open();
    struct doc *map = scratch_draft(
        map_type, "m",
        "{'rules':[{'id':'a','kind':'must','text':'Read.'},{'id':'b','kind':'must','text':'Say.'},"
        "{'id':'c','kind':'must','text':'Stop.'}],'links':[{'from':'a','to':'b','kind':'before'}]"
        "}");

    AUTO_COMPILED struct compiled whole = compile_map(map, VIEW_DRAFTS);
    AUTO_COMPILED struct compiled less = compile_map(map, (struct view){true, map, "b"});

    expect_contains(whole.text.data, "Do this before rule 2.\n2. MUST: Say.\n");
    expect_same(less.text.data, "# Rules: m\n1. MUST: Read.\n2. MUST: Stop.\n");
}
