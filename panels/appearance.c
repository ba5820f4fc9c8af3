/*
 * The later choice wins. A pick is stored beside what config.yaml said at the time, and holds
 * until the file says something else.
 */
#include "panels/appearance.h"

#include "core/base/text.h"
#include "core/store/db.h"
#include "tui/canvas/themes.h"
#include "tui/shell/dialog.h"
#include "tui/shell/shell.h"
#include "tui/terminal/looks.h"
#include "tui/terminal/terminal.h"

static char *chosen, *showing; /* NULL for the default */

static const char *configured(const struct settings *settings)
{
    return settings->theme ? settings->theme->valuestring : "";
}

static bool use(const char *name, cJSON *problems)
{
    struct theme theme;
    if (!themes_load(name, &theme, problems))
        return false;
    looks_use(&theme);
    xreplace(&showing, name);
    return true;
}

static cJSON *stored_pick(void)
{
    AUTO_QUERY struct query query = db_query("SELECT value FROM state WHERE key = 'theme'");
    return db_row(&query) ? db_json(&query, 0) : NULL;
}

static bool use_picked(const struct settings *settings)
{
    AUTO_JSON cJSON *pick = stored_pick();
    if (!pick)
        return false;
    if (text_same(json_text(pick, "over"), configured(settings)))
        return use(json_text_or(pick, "name", ""), settings->file.problems);
    db_run("DELETE FROM state WHERE key = 'theme'");
    return false;
}

static void use_configured(const struct settings *settings)
{
    if (!settings->theme || use(configured(settings), settings->file.problems))
        return;
    AUTO_JSON cJSON *themes = themes_list(NULL);
    struct nearest nearest = {.word = configured(settings)};
    JSON_EACH (theme, themes)
        text_consider(&nearest, theme->string);
    config_unknown(&settings->file, settings->theme, "theme", nearest.word, nearest.best);
}

void appearance_apply(const struct settings *settings)
{
    if (settings->colour != SETTING_AUTO)
        looks_force_depth((enum depth)settings->colour);
    if (settings->glyphs != SETTING_AUTO)
        looks_force_glyphs((enum glyphs)settings->glyphs);
    if (!use_picked(settings))
        use_configured(settings);
    xreplace(&chosen, showing);
}

const char *appearance_theme(void)
{
    return chosen ? chosen : "default";
}

static void show(const char *name)
{
    if (text_same(name, showing ? showing : "default"))
        return;
    AUTO_JSON cJSON *problems = json_array();
    if (!use(name, problems))
        shell_toast(TOAST_ERROR, "The theme \"%s\" is gone", name);
    else if (json_first(problems))
        shell_toast(TOAST_ERROR, "%s", json_first(problems)->valuestring);
    terminal_repair();
}

static void moved(void *context, const struct pick *pick)
{
    show(pick ? pick->label : appearance_theme());
}

static bool remember(const char *name, struct error *err)
{
    /* Read afresh, or an edit made since the start would undo this later choice. */
    AUTO_SETTINGS struct settings settings = settings_read(NULL);
    AUTO_JSON cJSON *pick = json_object();
    json_set_text(pick, "name", name);
    json_set_text(pick, "over", configured(&settings));
    db_begin(DB_DURABLE);
    db_run("INSERT OR REPLACE INTO state VALUES('theme', ?)", DB_JSON(pick));
    return db_commit(err);
}

static void picked(void *context, const struct pick *pick)
{
    moved(context, pick);
    if (!pick)
        return;
    xreplace(&chosen, pick->label);
    struct error err;
    if (remember(chosen, &err))
        shell_toast(TOAST_OK, "The theme is now %s", chosen);
    else
        shell_toast(TOAST_ERROR, "The theme lasts only until you quit: %s", err.text);
}

/* A dialog mutes what is behind it, so the picker shows the roles itself. */
static void describe_roles(struct styled *out)
{
    static const enum style shown[] = {STYLE_HEADING, STYLE_MUST,  STYLE_NEVER,
                                       STYLE_PREFER,  STYLE_DRAFT, STYLE_AGENT,
                                       STYLE_LITERAL, STYLE_ADDED, STYLE_REMOVED};
    for (size_t i = 0; i < COUNT(shown); i++) {
        styled_put(out, STYLE_TEXT, i ? " " : "  ");
        styled_put(out, shown[i], theme_roles[shown[i]]);
    }
}

void appearance_pick(struct panel *panel, int unused)
{
    static const char *const limits[DEPTHS] = {
        [DEPTH_NONE] = "Colour is off, by NO_COLOR, TERM or \"colour\" in config.yaml.",
        [DEPTH_16] = "16 colours; \"colour: 256\" in config.yaml gives more.",
        [DEPTH_256] = "256 colours; \"colour: truecolour\" in config.yaml gives more.",
    };
    AUTO_STYLED struct styled sample = {0};
    describe_roles(&sample);
    struct panel *picker = dialog_pick(
        &(struct picker_dialog){"Themes", .done = picked, .moved = moved, .sample = &sample});
    AUTO_JSON cJSON *themes = themes_list(NULL);
    JSON_EACH (theme, themes)
        picker_add(picker,
                   &(struct pick){theme->string, theme->valuestring,
                                  text_same(theme->string, appearance_theme()) ? "✓" : NULL});
    picker_select(picker, appearance_theme());
    picker_note(picker, STYLE_MUTED, limits[looks_depth()]);
}
