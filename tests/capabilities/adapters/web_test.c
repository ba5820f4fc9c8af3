/* Pages and the weather, from mocks. */
#include "capabilities/adapters/html.h"
#include "tests/capabilities/functioncalls/calling.h"
#include "tests/support/dice.h"

static struct program *fetch(struct sandbox *box, const char *path, const char *more)
{
    const char *json = sandbox_format(box, "{'url':'%s%s'%s}", mock_origin(box->mock), path, more);
    return levi(box, "call", "--allow", "private", "web.fetch", arguments_of(box, json));
}

Test(web, markup_becomes_text)
{
    static const char *const cases[][2] = {
        {"<H2 class='a>b'>Caf&eacute; &amp; &#x41;&oslash;</h2>a <b>b</b>c\n d",
         "## Café & Aø\n\na bc d"},
        {"<!doctype html><script>if (a<b) x('</p>')</SCRIPT><!-- <p>no -->1 < 2 & 3", "1 < 2 & 3"},
        {"x<ul><li>a<ol><li><p>b<li>c</ol><li></li><li>d</ul>y",
         "x\n\n- a\n  1. b\n  2. c\n- d\n\ny"},
        {"<table><tr><th>a<th>b<tr><td>1</td> <td>2</table>", "a | b\n1 | 2"},
        {"a<pre>\n b  &lt;\n<i>c</i>\n</pre>d", "a\n\n```\n b  <\nc\n```\n\nd"},
        {"<div hidden><div>a</div>b</div>c<svg><title>d</title></svg><svg/><img alt=e>", "c e"},
        {"<a href='../b?x=1&amp;y'> go </a><a href=#top>up</a><a href=/c></a>",
         "[go](http://h.test/b?x=1&y) up"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        struct readable page = html_read(cases[i][0], "http://h.test/a/page");
        expect_same(buf_text(&page.text), cases[i][1]);
        cr_assert_eq(page.title.length, 0);
        buf_free(&page.text);
    }
}

Test(web, any_markup_gives_valid_text)
{
    static const char *const pieces[] = {
        "<",   ">",      "</", "/",       "a",   "pre", "ul",    "li",   "title", "script",
        "svg", " href=", "\"", "'",       "&",   "#",   ";",     "<!--", "-->",   "é",
        " ",   "\n",     "h1", " hidden", "div", "=",   "55296", "<pre>"};
    struct dice dice = {3};
    for (int round = 0; round < 20000; round++) {
        AUTO_BUF struct buf html = {0};
        for (size_t count = dice_roll(&dice, 40); count--;)
            buf_put(&html, DICE_PICK(&dice, pieces));
        AUTO_FREE char *exact = xstrdup(buf_text(&html));
        struct readable page = html_read(exact, "http://h.test");
        cr_assert_eq(text_valid(buf_text(&page.text), page.text.length), page.text.length, "%s",
                     exact);
        buf_free(&page.text);
        buf_free(&page.title);
    }
}

Test(web, a_page_is_read_in_its_charset_and_in_parts)
{
    static const struct mock_reply pages[] = {
        {200, "Content-Type: text/html; charset=\"ISO-8859-1\"\r\n", "<p>\x80 caf\xe9"},
        {200, "Content-Type: text/html\r\n", "<meta charset=iso-8859-15><p>\xa4 caf\xe9"},
        {200, "Content-Type: text/plain\r\n", "\x80 caf\xe9"},
        {200, NULL, "\xef\xbb\xbf<p>€ café"},
        {200, NULL, "\xff\xfe\xac\x20 \0c\0a\0f\0\xe9\0", 14},
    };
    AUTO_BOX struct sandbox *box = sandbox_open();
    for (size_t i = 0; i < COUNT(pages); i++) {
        mock_route(box->mock, "/a%20b", pages[i]);
        expect_member(fetch(box, "/a b#part", ""), "text", "'€ café'");
    }
    mock_route(box->mock, "/p", (struct mock_reply){.body = "<title> A\n b</title>éléphant"});
    struct program *part = fetch(box, "/p", ",'start':2,'length':3");
    expect_member(part, "title", "'A b'");
    expect_member(part, "text", "'éph'");
    expect_member(part, "next_start", "5");

    mock_route(box->mock, "/p", (struct mock_reply){200, "Content-Type: image/png\r\n", "PNG"});
    expect_failure(fetch(box, "/p", ""), 1, "not a page of text, but image/png");
    expect_failure(fetch(box, "/none", ""), 1, "answered HTTP 404");
    expect_failure(call_tool(box, "web.fetch", "{'url':'file:///nothing'}"), 1, "must start with");
}

Test(web, this_machine_is_guarded_in_every_spelling)
{
    AUTO_BOX struct sandbox *box = sandbox_open();
    const char *port = strrchr(mock_origin(box->mock), ':');
    for (const char *const *host = WORDS("127.0.0.1", "LocalHost", "127.1", "2130706433", "0x7f.1",
                                         "0177.0.0.1", "[::ffff:127.0.0.1]");
         *host; host++)
        expect_failure(levi(box, "call", "--yes", "web.fetch",
                            sandbox_format(box, "{\"url\":\"http://%s%s/\"}", *host, port)),
                       1, "--yes does not cover a private address");
    cr_assert_eq(mock_requests(box->mock, NULL), 0);

    mock_redirect(box->mock, "/old", 301, "/v1/models");
    expect_member(fetch(box, "/old", ""), "url",
                  sandbox_format(box, "'%s/models'", mock_url(box->mock)));
    expect_rows(box, "SELECT count(*) FROM holds", "2");
}

static struct sandbox *with_weather(const char *settings)
{
    struct sandbox *box = sandbox_open();
    const char *origin = mock_origin(box->mock);
    sandbox_set(box, "LEVI_HOME", sandbox_format(box, "%s/levi", box->home));
    sandbox_write(box, "levi/config.yaml",
                  sandbox_format(box,
                                 "weather:\n  geocoding: %s/search\n  forecast: %s/forecast\n%s",
                                 origin, origin, settings));
    mock_route(
        box->mock, "/search",
        (struct mock_reply){
            .body = arguments_of(
                box, "{'results':[{'name':'Paris','latitude':48.85341,'longitude':2.3488,'country':"
                     "'France'},"
                     "{'name':'Paris','latitude':33.66,'longitude':-95.55,'admin1':'Texas'}]}")});
    mock_route(
        box->mock, "/forecast",
        (struct mock_reply){
            .body = arguments_of(
                box,
                "{'current_units':{'temperature_2m':'°C'},'daily_units':{'temperature_2m_max':'°C'}"
                ","
                "'current':{'time':'2026-01-01T09:00','temperature_2m':-1.5,'weather_code':73},"
                "'daily':{'time':['2026-01-01'],'temperature_2m_max':[2],'temperature_2m_min':["
                "null],"
                "'weather_code':[3]}}")});
    return box;
}

Test(weather, with_no_arguments_it_is_for_the_operator_s_town)
{
    AUTO_BOX struct sandbox *box = with_weather("town: Paris\n");
    struct program *call = call_tool(box, "weather", "{}");
    expect_member(call, "place", "'Paris, France'");
    expect_member(call, "temperature", "'-1.5 °C'");
    expect_member(call, "sky", "'snow'");
    expect_member(call, "days", "[{'date':'2026-01-01','high':'2 °C','sky':'overcast'}]");
    expect_contains(mock_request(box->mock, "/forecast", 1)->path,
                    "latitude=48.85341&longitude=2.3488&");

    expect_member(call_tool(box, "weather", "{'town':'Paris, texas'}"), "place", "'Paris, Texas'");
    expect_same(mock_request(box->mock, "/search", 2)->path, "/search?count=20&name=Paris");
    expect_failure(call_tool(box, "weather", "{'town':'P&x=1, Peru'}"), 1,
                   "there is Paris, France; Paris, Texas");
    expect_contains(mock_request(box->mock, "/search", 3)->path, "name=P%26x%3D1");
}

Test(weather, without_a_town_it_says_how_to_set_one)
{
    AUTO_BOX struct sandbox *box = with_weather("  units: imperial\n");
    expect_failure(call_tool(box, "weather", "{}"), 1, "\"town: Leeds\" to config.yaml");
    expect_failure(call_tool(box, "weather", "{'latitude':1}"), 1, "give both");
    expect_ok(call_tool(box, "weather", "{'latitude':0,'longitude':-1,'days':3}"));
    cr_assert_eq(mock_requests(box->mock, NULL), 1);
    expect_contains(mock_request(box->mock, "/forecast", 1)->path, "forecast_days=3");
    expect_contains(mock_request(box->mock, "/forecast", 1)->path, "temperature_unit=fahrenheit");

    mock_route(box->mock, "/forecast", (struct mock_reply){.body = "<html>"});
    expect_failure(call_tool(box, "weather", "{'town':'Paris'}"), 1, "did not answer in JSON");
    mock_route(box->mock, "/search", (struct mock_reply){.body = "{}"});
    expect_failure(call_tool(box, "weather", "{'town':'Nowhere'}"), 1, "no town \"Nowhere\"");
}
