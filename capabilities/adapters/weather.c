/* The weather, from Open-Meteo: one request to find a town, and one for its forecast. */
#include "capabilities/functioncalls/transfer.h"
#include "core/base/text.h"
#include "core/net/url.h"
#include "core/store/settings.h"

#define GEOCODING "https://geocoding-api.open-meteo.com/v1/search"
#define FORECAST "https://api.open-meteo.com/v1/forecast"

enum { ANSWER_LIMIT = 256 << 10, ANSWER_MS = 15 * 1000, DEFAULT_DAYS = 1 };

/* Open-Meteo's name for each figure, and ours. Each list ends in an empty row. */
static const struct figure {
    const char *theirs, *ours;
} current[] =
    {
        {"temperature_2m", "temperature"},
        {"apparent_temperature", "feels_like"},
        {"relative_humidity_2m", "humidity"},
        {"precipitation", "precipitation"},
        {"wind_speed_10m", "wind"},
        {"weather_code", "sky"},
        {0},
},
  daily[] = {
      {"temperature_2m_min", "low"},
      {"temperature_2m_max", "high"},
      {"precipitation_probability_max", "chance_of_rain"},
      {"weather_code", "sky"},
      {0},
};

/* By WMO code. A row covers the codes up to its own. */
static const char *sky_of(double code)
{
    static const struct {
        int last;
        const char *words;
    } skies[] = {
        {0, "clear"},
        {1, "mainly clear"},
        {2, "partly cloudy"},
        {3, "overcast"},
        {48, "fog"},
        {55, "drizzle"},
        {57, "freezing drizzle"},
        {61, "light rain"},
        {63, "rain"},
        {65, "heavy rain"},
        {67, "freezing rain"},
        {71, "light snow"},
        {73, "snow"},
        {75, "heavy snow"},
        {77, "snow grains"},
        {81, "showers"},
        {82, "violent showers"},
        {86, "snow showers"},
        {95, "thunderstorm"},
        {99, "thunderstorm with hail"},
    };
    for (size_t i = 0; i < COUNT(skies); i++)
        if (code <= skies[i].last)
            return skies[i].words;
    return "unknown";
}

static char *setting(const char *name, const char *fallback)
{
    AUTO_SETTINGS struct settings settings = settings_read(NULL);
    const cJSON *tree = settings.file.tree;
    const char *value = json_text(text_same(name, "town") ? tree : json_get(tree, "weather"), name);
    return text_trimmed(text_blank(value) ? fallback : value);
}

static bool ask(struct call *call, const char *name, const char *usual, const char *query,
                void (*done)(struct call *, const struct received *), struct error *err)
{
    AUTO_FREE char *address = setting(name, usual);
    struct url url;
    if (!url_parse(address, &url, err))
        return fail_in(err, "weather.%s in config.yaml", name);
    struct outgoing request = {xstrdup("GET"),
                               xformat("%s%c%s", address, strchr(address, '?') ? '&' : '?', query)};
    /* Only an address that the operator set may be private. */
    transfer_start(
        call, &request,
        (struct transfer_terms){ANSWER_MS, ANSWER_LIMIT, !text_same(address, usual), .done = done});
    return true;
}

/* NULL once it has ended the call. */
static cJSON *read_answer(struct call *call, const struct received *received)
{
    if (transfer_refuse_status(call, received))
        return NULL;
    cJSON *answer = json_parse_bytes(buf_text(&received->body), received->body.length, NULL);
    if (!answer)
        call_finish(call, "the weather service did not answer in JSON");
    return answer;
}

/* `day` picks from lists of values, and is -1 where there is one value. */
static void add_figures(cJSON *out, const struct figure *figures, const cJSON *values,
                        const cJSON *units, int day)
{
    for (const struct figure *figure = figures; figure->theirs; figure++) {
        const cJSON *value = json_get(values, figure->theirs);
        value = day < 0 ? value : cJSON_GetArrayItem(value, day);
        if (!json_is_number(value))
            continue;
        const char *unit = json_text_or(units, figure->theirs, "");
        AUTO_FREE char *text = xformat("%g%s%s", value->valuedouble, *unit ? " " : "", unit);
        json_set_text(out, figure->ours,
                      text_same(figure->ours, "sky") ? sky_of(value->valuedouble) : text);
    }
}

static void forecast_came(struct call *call, const struct received *received)
{
    AUTO_JSON cJSON *answer = read_answer(call, received);
    if (!answer)
        return;
    const cJSON *now = json_get(answer, "current"), *days = json_get(answer, "daily");
    json_set(call->result, "time", json_copy(json_get(now, "time")));
    add_figures(call->result, current, now, json_get(answer, "current_units"), -1);
    int day = 0;
    JSON_EACH (date, json_get(days, "time")) {
        cJSON *entry = json_push(json_array_at(call->result, "days"), json_object());
        json_set(entry, "date", json_copy(date));
        add_figures(entry, daily, days, json_get(answer, "daily_units"), day);
        if (++day >= json_long(call->arguments, "days", DEFAULT_DAYS))
            break;
    }
    json_set_text(call->result, "source", "Open-Meteo.com");
    call_finish(call, json_get(call->result, "temperature")
                          ? NULL
                          : "the weather service gave no temperature");
}

static void name_figures(struct buf *query, const char *group, const struct figure *figures)
{
    buf_format(query, "&%s=%s", group, figures->theirs);
    while ((++figures)->theirs)
        buf_format(query, ",%s", figures->theirs);
}

static bool ask_forecast(struct call *call, const cJSON *place, struct error *err)
{
    AUTO_BUF struct buf query = {0};
    buf_format(&query, "latitude=%.7g&longitude=%.7g&timezone=auto&forecast_days=%ld",
               json_number(place, "latitude", 0), json_number(place, "longitude", 0),
               json_long(call->arguments, "days", DEFAULT_DAYS));
    name_figures(&query, "current", current);
    name_figures(&query, "daily", daily);
    AUTO_FREE char *units = setting("units", "metric");
    if (text_same(units, "imperial"))
        buf_put(&query, "&temperature_unit=fahrenheit&wind_speed_unit=mph&precipitation_unit=inch");
    return ask(call, "forecast", FORECAST, query.data, forecast_came, err);
}

static bool lies_in(const cJSON *place, const char *region)
{
    static const char *const fields[] = {"country", "country_code", "admin1", "admin2"};
    static const char *const habits[][2] = {{"uk", "gb"}, {"usa", "us"}};
    for (size_t i = 0; i < COUNT(habits); i++)
        region = text_same(region, habits[i][0]) ? habits[i][1] : region;
    for (size_t i = 0; i < COUNT(fields); i++) {
        AUTO_FREE char *name = text_folded(json_text_or(place, fields[i], ""));
        if (text_same(name, region))
            return true;
    }
    return !*region;
}

/* The service searches by name alone, so what follows a comma is matched here. */
static const cJSON *choose_place(const cJSON *places, const char *town)
{
    const char *rest = town + strcspn(town, ",");
    rest += *rest == ',';
    AUTO_FREE char *part = xstrndup(rest, strcspn(rest, ","));
    AUTO_FREE char *trimmed = text_trimmed(part);
    AUTO_FREE char *region = text_folded(trimmed);
    JSON_EACH (place, places)
        if (json_is_number(json_get(place, "latitude")) &&
            json_is_number(json_get(place, "longitude")) && lies_in(place, region))
            return place;
    return NULL;
}

static void name_place(struct buf *out, const cJSON *place)
{
    buf_put(out, json_text_or(place, "name", ""));
    if (json_text(place, "admin1") &&
        !text_same(json_text(place, "admin1"), json_text(place, "name")))
        buf_format(out, ", %s", json_text(place, "admin1"));
    if (json_text(place, "country"))
        buf_format(out, ", %s", json_text(place, "country"));
}

static void places_came(struct call *call, const struct received *received)
{
    AUTO_JSON cJSON *answer = read_answer(call, received);
    if (!answer)
        return;
    const char *town = json_text(call->result, "place");
    const cJSON *places = json_get(answer, "results"), *place = choose_place(places, town);
    AUTO_BUF struct buf names = {0};
    struct error err;
    if (place) {
        name_place(&names, place);
        json_set_text(call->result, "place", buf_text(&names));
        if (!ask_forecast(call, place, &err))
            call_finish(call, err.text);
        return;
    }
    JSON_EACH (other, places) {
        buf_put(&names, names.length ? "; " : "; there is ");
        name_place(&names, other);
    }
    error_set(&err, "no town \"%s\" was found%s", town,
              names.length ? names.data : "; try a larger one nearby, or latitude and longitude");
    call_finish(call, err.text);
}

static bool weather(struct call *call, struct error *err)
{
    const cJSON *arguments = call->arguments;
    if (!json_get(arguments, "latitude") != !json_get(arguments, "longitude"))
        return fail(err, "give both latitude and longitude, or neither");
    if (json_get(arguments, "latitude"))
        return ask_forecast(call, arguments, err);
    const char *given = json_text(arguments, "town");
    AUTO_FREE char *town = text_blank(given) ? setting("town", "") : text_trimmed(given);
    if (!*town)
        return fail(err, "no town is set; give `town`, or have the operator add a line such as "
                         "\"town: Leeds\" to config.yaml");
    json_set_text(call->result, "place", town);
    AUTO_FREE char *name = xstrndup(town, strcspn(town, ","));
    AUTO_FREE char *query = url_escaped("count=20&name=", name);
    return ask(call, "geocoding", GEOCODING, query, places_came, err);
}

const struct toolset weather_tools = {
    "seeds/tools/weather",
    (const struct executor[]){{"weather", weather}, {0}},
};
