#include "core/base/base64.h"
#include "tests/support/dice.h"
#include "tests/support/sandbox.h"

static const char mira[] =
    "{\"spec\":\"chara_card_v3\",\"name\":\"Mira\",\"scenario\":\"A quay.\",\"data\":{"
    "\"name\":\"Mira\",\"nickname\":\"Mi\",\"system_prompt\":\"{{original}} Be {{Char}}.\","
    "\"description\":\"<BOT> rows {{user}}.\\r\\n# Scenario\\nCafé.\",\"scenario\":\"A quay.\","
    "\"creator_notes\":\"For ferries.\",\"extensions\":{\"odd\":[1,null]},"
    "\"character_book\":{\"entries\":[{\"keys\":[\"tide\"],\"content\":\"@@depth 2\\nIt turns.\"},"
    "{\"keys\":[],\"content\":\"Unused.\",\"enabled\":false}]}}}";

static void put_word(struct buf *png, uint32_t word)
{
    for (int shift = 24; shift >= 0; shift -= 8)
        buf_char(png, (char)(word >> shift & 0xff));
}

static void put_chunk(struct buf *png, const char *type_and_data, size_t length)
{
    uint32_t sum = UINT32_MAX;
    for (size_t bit = 0; bit < length * 8; bit++)
        sum = sum >> 1 ^
              ((sum ^ (uint32_t)(unsigned char)type_and_data[bit / 8] >> bit % 8) & 1) * 0xedb88320;
    put_word(png, (uint32_t)length - 4);
    buf_add(png, type_and_data, length);
    put_word(png, ~sum);
}

/* From pairs of a keyword and a card. */
static struct buf png_of(const char *const *pairs)
{
    struct buf png = {0};
    buf_put(&png, "\x89PNG\r\n\x1a\n");
    put_chunk(&png, "IDATpixels", 10);
    for (; *pairs; pairs += 2) {
        AUTO_BUF struct buf chunk = {0};
        buf_format(&chunk, "tEXt%s", pairs[0]);
        buf_add(&chunk, "", 1);
        base64_encode(&chunk, pairs[1], strlen(pairs[1]));
        put_chunk(&png, chunk.data, chunk.length);
    }
    put_chunk(&png, "IEND", 4);
    return png;
}

static cJSON *exported(struct sandbox *box, const char *name)
{
    return json_parse(levi_ok(box, "export", "persona", name, "--as", "character-card"), NULL);
}

static void edit(struct sandbox *box, const char *name, const char *script)
{
    expect_ok(sandbox_shell(
        box, sandbox_format(box, "levi show persona %s | sed '%s' | levi import --replace -", name,
                            script)));
}

Test(card_files, a_card_becomes_a_prompt_and_comes_back_whole)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    expect_ok(levi_piped(box, mira, "import", "-"));

    expect_same(levi_ok(box, "compile", "persona", "Mira"),
                "Be Mi.\n\n# Character\nMi rows User.\n# Scenario\nCafé.\n\n# Scenario\nA quay.\n\n"
                "# Lore: tide\nIt turns.\n");
    AUTO_JSON cJSON *card = exported(box, "Mira");
    expect_json(card, mira);
}

Test(card_files, an_edit_changes_only_its_own_field)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    expect_ok(levi_piped(box, mira, "import", "-"));
    edit(box, "Mira", "s/^  A quay.$/  A pier./");

    AUTO_JSON cJSON *card = exported(box, "Mira");

    AUTO_JSON cJSON *wanted = json_parse(mira, NULL);
    json_set_text(wanted, "scenario", "A pier.");
    json_set_text(json_get(wanted, "data"), "scenario", "A pier.");
    AUTO_FREE char *text = json_print(wanted);
    expect_json(card, text);
}

Test(card_files, rules_go_last_and_make_a_first_version_card_a_second)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    expect_ok(levi_piped(box, "{\"name\":\"Old\",\"first_mes\":\"Hail.\"}", "import", "-"));
    expect_ok(levi_piped(box, "{type: map, name: m, rules: [{id: a, kind: must, text: Bow.}]}",
                         "import", "-"));
    edit(box, "Old", "s/^maps:.*/maps: [m]/");

    AUTO_JSON cJSON *card = exported(box, "Old");

    expect_same(json_text(card, "spec"), "chara_card_v2");
    expect_same(json_text(json_get(card, "data"), "first_mes"), "Hail.");
    expect_same(json_text(json_get(card, "data"), "post_history_instructions"),
                "# Rules: m\n1. MUST: Bow.");
}

Test(card_files, any_persona_can_be_a_card)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    expect_ok(levi_piped(box, "{type: persona, name: p, prompt: Be brief.}", "import", "-"));

    AUTO_JSON cJSON *card = exported(box, "p");

    expect_same(json_text(json_get(card, "data"), "system_prompt"), "Be brief.");
    expect_json(json_get(json_get(card, "data"), "tags"), "[]");
}

Test(card_files, a_folder_gives_its_cards_and_the_newer_chunk_wins)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    AUTO_BUF struct buf both = png_of(WORDS("chara", "{\"name\":\"Old\"}", "CCv3", mira));
    AUTO_BUF struct buf plain = png_of(WORDS("Comment", "hello"));
    sandbox_write_bytes(box, "repo/cast/mira.png", both.data, both.length);
    sandbox_write_bytes(box, "repo/logo.png", plain.data, plain.length);
    sandbox_write(box, "repo/package.json", "{\"name\":\"x\",\"description\":\"y\"}");

    expect_same(levi_ok(box, "import", "repo"), "created persona Mira\n");
    expect_failure(levi(box, "import", "repo/logo.png"), 1, "holds no character card");
}

Test(card_files, a_picture_is_never_replaced_by_json)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    AUTO_BUF struct buf png = png_of(WORDS("chara", mira));
    const char *path = sandbox_write_bytes(box, "mira.png", png.data, png.length);
    levi_ok(box, "import", path);

    expect_failure(
        levi(box, "export", "persona", "Mira", "--as", "character-card", "--force", "-o", path), 1,
        "not a text file");
    expect_same(levi_ok(box, "import", path), "unchanged persona Mira\n");
}

Test(card_files, damage_is_named)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    AUTO_BUF struct buf png = png_of(WORDS("chara", mira));
    const size_t cuts[] = {4, 8, 15, 40, png.length - 12, png.length - 1};
    for (size_t i = 0; i < COUNT(cuts); i++)
        expect_failure(levi(box, "import", sandbox_write_bytes(box, "a.png", png.data, cuts[i])), 1,
                       "cut short");
    png.data[60] ^= 1;
    expect_failure(levi(box, "import", sandbox_write_bytes(box, "a.png", png.data, png.length)), 1,
                   "fails its checksum");
    sandbox_write(box, "a.json", "{\n\"first_mes\": \"x\",\noops}");
    expect_failure(levi(box, "import", "a.json"), 1, "a.json:3: not valid JSON");
}

Test(card_files, a_pattern_is_named_by_its_folder_and_written_back)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    const char *path = sandbox_write(box, "repo/sum_up/system.md", "Sum up {{it}}.\n---\nINPUT:");
    sandbox_write(box, "repo/docs/system.md", "How it works.\n");

    expect_same(levi_ok(box, "import", "repo"), "created persona sum_up\n");
    levi_ok(box, "export", "persona", "sum_up", "--as", "fabric-pattern", "--check", path);
    edit(box, "sum_up", "s/Sum up/Shorten/");
    levi_ok(box, "export", "persona", "sum_up", "--as", "fabric-pattern", "-o", path);
    expect_same(sandbox_read(box, "repo/sum_up/system.md"), "Shorten {{it}}.\n---\nINPUT:");
}

Test(card_files, base64_gives_back_any_bytes_and_refuses_other_text)
{
    struct dice dice = {64};
    for (size_t length = 0; length < 50; length++) {
        char bytes[50];
        for (size_t i = 0; i < sizeof bytes; i++)
            bytes[i] = (char)dice_roll(&dice, 256);
        AUTO_BUF struct buf text = {0};
        AUTO_BUF struct buf back = {0};
        base64_encode(&text, bytes, length);
        cr_assert(base64_decode(&back, text.data, text.length));
        cr_assert(back.length == length && !memcmp(buf_text(&back), bytes, length));
    }
    AUTO_BUF struct buf out = {0};
    cr_assert(base64_decode(&out, "aG\r\nk", 5));
    expect_same(out.data, "hi");
    for (const char *const *bad = WORDS("a", "aG!k", "aG=k"); *bad; bad++)
        cr_assert_not(base64_decode(&out, *bad, strlen(*bad)), "%s", *bad);
}

Test(card_files, broken_json_gets_one_line_that_names_the_cause)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    sandbox_write(box, "a.json", "{\"first_mes\": \"Hi\",\n}\n");
    expect_failure(levi(box, "import", "a.json"), 1, "a comma too many");
    sandbox_write(box, "a.json", "{\"first_mes\": \"Hi\",\n\"a\": NaN,\n\"b\": 1}\n");
    expect_failure(levi(box, "import", "a.json"), 1, "near `NaN, \"b\": 1} `");
}
