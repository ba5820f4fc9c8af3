/* Agent Skills. Their folders are read in skill_folder.c, and written in export_bundle.c. */
#include "core/base/filepath.h"
#include "core/base/text.h"
#include "core/formats/foreign/front.h"
#include "core/formats/foreign/role.h"
#include "core/formats/skill_folder.h"

static enum fit fits(const struct format *format, const char *path, const char *text)
{
    return text_same(filepath_name(path), SKILL_FILE) ? FIT_PLACE : FIT_NO;
}

/* For text that is piped in or under another name, and so has no folder of its own. */
static bool read_alone(struct intake *intake, struct error *err)
{
    AUTO_FREE char *stem = role_stem(intake->path);
    cJSON *skill = skill_text_read(intake->text, stem, intake->notes, err);
    return skill && json_push(intake->documents, skill);
}

static void write_skill(struct outlet *outlet)
{
    AUTO_JSON cJSON *keys = json_object();
    json_set_text(keys, "name", outlet->doc->name);
    json_set(keys, "description", json_copy(json_get(outlet->body, "description")));
    JSON_EACH (value, cJSON_IsObject(outlet->extras) ? outlet->extras : NULL)
        if (!json_get(keys, value->string))
            json_set(keys, value->string, json_copy(value));
    front_write_commented(&outlet->text, keys, json_text_or(outlet->body, "body", ""));
    if (text_blank(json_text(outlet->body, "description")))
        format_note(outlet->notes, "other programs pass over a skill that has no description");
    JSON_EACH (file, json_get(outlet->body, "files"))
        if (!skill_bundles(json_text(file, "path")))
            format_note(outlet->notes, "%s is left out: it is no part of a skill",
                        json_text(file, "path"));
}

const struct format skill_format = {SKILL_EXTRAS,
                                    fits,
                                    read_alone,
                                    write_skill,
                                    .expresses = " description body files ",
                                    .file_name = ".agents/skills/%s",
                                    .holds = "skill"};
