#include "tui/terminal/charset.h"

#include <langinfo.h>
#include <locale.h>

#include "core/base/text.h"

static bool try_locale(const char *name)
{
    return setlocale(LC_CTYPE, name) && text_same(nl_langinfo(CODESET), "UTF-8");
}

bool charset_choose(void)
{
    static bool chosen, unicode;
    if (!chosen)
        unicode = try_locale("") || try_locale("C.UTF-8");
    chosen = true;
    return unicode;
}
