#include "capabilities/config/limits.h"

#include <sys/stat.h>

#include "capabilities/tools.h"
#include "core/base/text.h"
#include "core/formats/yaml.h"
#include "core/store/config.h"
#include "core/store/home.h"

#define GRANTABLE "grantable_builtins"
#define SWITCHES "config_tools"

/* A slip in the name of a restriction must not lift it. */
static bool is_misspelt(const struct config *file, const char *setting)
{
    JSON_EACH (entry, file->tree) {
        struct nearest nearest = {.word = entry->string};
        text_consider(&nearest, setting);
        if (nearest.best && !text_same(entry->string, setting))
            return !config_unknown(file, entry, "setting", entry->string, setting);
    }
    return false;
}

static cJSON *read_grantable(const struct config *file)
{
    const cJSON *list = json_get(file->tree, GRANTABLE);
    if (is_misspelt(file, GRANTABLE))
        return json_array();
    if (!list)
        return NULL;
    cJSON *names = json_array();
    if (!cJSON_IsArray(list))
        config_complain(file, list, "\"" GRANTABLE "\" must be a list, such as [time.now] or []");
    JSON_EACH (item, cJSON_IsArray(list) ? list : NULL) {
        const char *name = cJSON_IsString(item) ? item->valuestring : "";
        const struct tool *tool = tools_find_built_in(name);
        if (tool)
            json_push(names, json_string(tool->name));
        else
            config_unknown(file, item, "built-in tool", name, NULL);
    }
    return names;
}

static bool read_switches(const struct config *file, struct config_limits *limits)
{
    static const char *const pairs[] = {"profiles", "skills"};
    bool *const switches[] = {&limits->profiles, &limits->skills};
    cJSON *section = json_get(file->tree, SWITCHES);
    if (section && !cJSON_IsObject(section))
        return config_complain(file, section,
                               "\"" SWITCHES "\" must be like {profiles: false, skills: true}");
    yaml_type(section, NULL);
    JSON_EACH (entry, section) {
        int at = config_choose(file, entry, "pair of tools", entry->string, pairs, COUNT(pairs));
        if (at < 0)
            return false;
        if (!cJSON_IsBool(entry))
            return config_complain(file, entry, "\"%s\" must be true or false", entry->string);
        *switches[at] = cJSON_IsTrue(entry);
    }
    return !is_misspelt(file, SWITCHES);
}

static struct config_limits read_limits(void)
{
    struct config_limits limits = {true, true, .problems = json_array()};
    AUTO_CONFIG struct config file = {0};
    config_read(&file, "config.yaml", NULL, limits.problems);
    /* Whatever could not be read may have held a limit. */
    bool whole = !json_first(limits.problems);
    limits.grantable = whole ? read_grantable(&file) : json_array();
    if (!whole || !read_switches(&file, &limits))
        limits.profiles = limits.skills = false;
    return limits;
}

static char *file_stamp(void)
{
    AUTO_FREE char *path = home_config_path("config.yaml");
    struct stat status;
    if (!path || stat(path, &status) != 0)
        return NULL;
    return xformat("%lld %lld %lld.%ld", (long long)status.st_ino, (long long)status.st_size,
                   (long long)status.st_ctim.tv_sec, status.st_ctim.tv_nsec);
}

const struct config_limits *config_limits(void)
{
    static struct config_limits limits;
    static char *read_at;
    AUTO_FREE char *stamp = file_stamp();
    if (stamp && text_same(stamp, read_at))
        return &limits;
    xreplace(&read_at, stamp);
    cJSON_Delete(limits.grantable);
    cJSON_Delete(limits.problems);
    limits = read_limits();
    return &limits;
}

bool config_limits_explain(struct error *err)
{
    const cJSON *problem = json_first(config_limits()->problems);
    if (!err || !problem)
        return false;
    struct error refusal = *err;
    return fail(err, "%s. The file has a fault, which may be why: %s", refusal.text,
                problem->valuestring);
}
