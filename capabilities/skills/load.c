/*
 * The loading tool. A file is only ever picked from the skill's own list, so no path that a model
 * gives reaches the file system.
 */
#include "capabilities/call.h"
#include "capabilities/skills/skills.h"
#include "core/base/text.h"
#include "core/formats/skill_folder.h"
#include "core/skills/skill.h"

enum { PIECE_BYTES = 64 << 10, NAMES_SHOWN = 20 };

static bool find_bound(const struct caller *caller, const char *name, struct skill *out,
                       struct error *err)
{
    const cJSON *persona =
        caller->persona ? doc_authority(caller->persona, caller->view) : caller->guest;
    if (caller_is_agent(caller) && !json_find(json_get(persona, "skills"), name)) {
        AUTO_SKILLS struct skills bound = skills_bound(caller->view, persona);
        AUTO_BUF struct buf names = {0};
        for (size_t i = 0; i < MIN(bound.count, NAMES_SHOWN); i++)
            buf_join(&names, ", ", bound.at[i].name);
        return fail(err, "\"%.128s\" is not one of your skills; %s%s", name,
                    bound.count ? "choose from " : "ask the operator to bind it", buf_text(&names));
    }
    return skills_find(caller->view, name, out, err) &&
           (!out->off || fail(err, "skill \"%s\" is switched off; do without it", name));
}

static const char *file_text(const cJSON *skill, const char *path, struct error *err)
{
    const cJSON *files = json_get(skill, "files");
    const cJSON *file = json_find_by(files, "path", path + (text_starts(path, "./") ? 2 : 0));
    if (file && !json_get(file, "base64"))
        return json_text_or(file, "text", "");
    if (file)
        error_set(err, "%s is not text, so it cannot be loaded", path);
    else
        error_set(err, "skill \"%s\" has no file \"%.200s\"; load it without a file for their list",
                  json_text(skill, "name"), path);
    return NULL;
}

static bool add_piece(cJSON *result, const char *text, size_t offset, struct error *err)
{
    if (offset > strlen(text))
        return fail(err, "offset: the text has only %zu bytes", strlen(text));
    size_t start = text_fit(text, offset), length = text_fit(text + start, PIECE_BYTES);
    AUTO_FREE char *piece = xstrndup(text + start, length);
    json_set_text(result, "text", piece);
    if (text[start + length])
        json_set_number(result, "next_offset", (double)(start + length));
    return true;
}

static bool means_body(const cJSON *arguments)
{
    const char *path = json_text_or(arguments, "file", "");
    return !*path || text_same(path, SKILL_FILE) || text_same(path, "./" SKILL_FILE);
}

bool skills_load(const struct caller *caller, const cJSON *arguments, cJSON *result,
                 struct error *err)
{
    struct skill skill;
    if (!find_bound(caller, json_text_or(arguments, "name", ""), &skill, err))
        return false;
    AUTO_JSON cJSON *read = skill.path ? skill_whole(&skill, err) : NULL;
    const cJSON *whole = read ? read : skill.body;
    const char *path = json_text_or(arguments, "file", "");
    bool is_body = means_body(arguments);
    if (skill.path && !read && !is_body)
        return false;
    if (skill.path && !read)
        json_set_text(result, "files_unreadable", err->text);
    const char *text = is_body ? json_text_or(whole, "body", "") : file_text(whole, path, err);
    size_t offset = (size_t)MAX(json_long(arguments, "offset", 0), 0);
    if (!text || !add_piece(result, text, offset, err))
        return false;
    JSON_EACH (file, is_body && !offset ? json_get(whole, "files") : NULL)
        json_push(json_array_at(result, "files"), json_string(json_text(file, "path")));
    return true;
}

static bool weigh(struct call *call, struct error *err)
{
    skills_refresh(call->caller->view);
    struct skill skill;
    if (!find_bound(call->caller, json_text_or(call->arguments, "name", ""), &skill, err))
        return false;
    if (caller_is_agent(call->caller) && means_body(call->arguments) &&
        skill_is_on_request(skill.body)) {
        call->consequence = CONSEQUENTIAL;
        buf_format(&call->hold.summary, "load skill \"%s\"", skill.name);
        buf_put(&call->hold.detail, "Its author meant it for use only when you ask for it.");
    }
    return true;
}

static bool load(struct call *call, struct error *err)
{
    return skills_load(call->caller, call->arguments, call->result, err);
}

static bool has_skills(const cJSON *persona, struct view view)
{
    AUTO_SKILLS struct skills bound = skills_bound(view, persona);
    return bound.count;
}

const struct toolset skill_tools = {
    "seeds/tools/skills",
    (const struct executor[]){{SKILL_LOADER, load, weigh}, {0}},
    .implied = has_skills,
};
