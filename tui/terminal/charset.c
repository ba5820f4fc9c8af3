#include "tui/terminal/charset.h"

#include <langinfo.h>
#include <locale.h>

#include "core/base/text.h"

static bool try_locale(const char *name)
{
    return setlocale(LC_CTYPE, name) && text_same(nl_langinfo(CODESET), "UTF-8");
}

/* GNU screen garbles UTF-8 unless every part of the user's locale is installed. */
static bool screen_would_garble(bool own_is_unicode)
{
    if (text_blank(getenv("STY")))
        return false;
    locale_t whole = newlocale(LC_ALL_MASK, "", (locale_t)0);
    if (whole)
        freelocale(whole);
    return !whole || !own_is_unicode;
}

bool charset_choose(void)
{
    static bool chosen, unicode;
    if (!chosen) {
        bool own = try_locale("");
        unicode = (own || try_locale("C.UTF-8")) && !screen_would_garble(own);
    }
    chosen = true;
    return unicode;
}
