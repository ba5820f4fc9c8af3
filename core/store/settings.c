#include "core/store/settings.h"

#include <strings.h>

#include "core/base/text.h"

static const char *const names[] = {
    "editor",      "theme",     "colour", "color",   "glyphs",
    "keys",        "translate", "town",   "weather", "grantable_builtins",
    "config_tools"};

/* The position of the setting's value among `values`, which end in NULL, or SETTING_AUTO. */
static int choose(const struct config *file, const char *name, const char *const *values)
{
    const cJSON *entry = json_get(file->tree, name);
    const char *value = json_text_or(file->tree, name, "");
    if (!entry || !strcasecmp(value, "auto"))
        return SETTING_AUTO;
    AUTO_BUF struct buf all = {0};
    for (int i = 0; values[i]; i++) {
        if (!strcasecmp(value, values[i]))
            return i;
        buf_join(&all, values[i + 1] ? ", " : " or ", values[i]);
    }
    config_complain(file, entry, "\"%s\" must be %s", name, all.data);
    return SETTING_AUTO;
}

static int choose_colour(const struct config *file)
{
    const char *name = json_get(file->tree, "colour") ? "colour" : "color";
    const char *const values[] = {"none", "16", "256", "truecolour", NULL};
    enum { TRUECOLOUR = 3 };
    /* COLORTERM's spellings. */
    const char *value = json_text(file->tree, name);
    bool usual = text_same(value, "truecolor") || text_same(value, "24bit");
    return usual ? TRUECOLOUR : choose(file, name, values);
}

static void check_weather(const struct config *file)
{
    static const char *const known[] = {"forecast", "geocoding", "units"};
    const cJSON *town = json_get(file->tree, "town");
    if (town && text_blank(cJSON_GetStringValue(town)))
        config_complain(file, town, "\"town\" must be a name, such as Leeds");
    struct config weather = *file;
    weather.tree = (cJSON *)config_section(file, "weather");
    JSON_EACH (entry, weather.tree)
        config_choose(file, entry, "weather setting", entry->string, known, COUNT(known));
    choose(&weather, "units", (const char *[]){"metric", "imperial", NULL});
}

struct settings settings_read(cJSON *problems)
{
    struct settings settings = {0};
    const struct config *file = &settings.file;
    config_read(&settings.file, "config.yaml", NULL, problems);
    JSON_EACH (entry, file->tree)
        config_choose(file, entry, "setting", entry->string, names, COUNT(names));

    settings.vi = choose(file, "editor", (const char *[]){"readline", "vi", NULL}) == 1;
    settings.colour = choose_colour(file);
    settings.glyphs = choose(file, "glyphs", (const char *[]){"unicode", "console", "ascii", NULL});
    const cJSON *theme = json_get(file->tree, "theme");
    if (theme && text_blank(cJSON_GetStringValue(theme)))
        config_complain(file, theme, "\"theme\" must be a theme's name");
    else
        settings.theme = theme;
    settings.keys = config_section(file, "keys");
    settings.translate = config_section(file, "translate");
    check_weather(file);
    return settings;
}

void settings_free(struct settings *settings)
{
    config_free(&settings->file);
}
