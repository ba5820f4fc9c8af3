/* libcurl, loaded on first use: with all that it brings, it would treble the start. For http.c. */
#pragma once

#include <curl/curl.h>

#include "core/base/error.h"

/* clang-format off */
#define LIBCURL_FUNCTIONS(X) \
    X(global_init) X(easy_init) X(easy_setopt) X(easy_getinfo) X(easy_cleanup) X(easy_strerror) \
    X(multi_init) X(multi_setopt) X(multi_add_handle) X(multi_remove_handle) X(multi_assign) \
    X(multi_socket_action) X(multi_info_read) X(slist_append) X(slist_free_all)
/* clang-format on */

extern struct libcurl {
#define DECLARE(name) __typeof__(curl_##name) *(name);
    LIBCURL_FUNCTIONS(DECLARE)
#undef DECLARE
} curl;

/* Call it once. `done` comes from the loop, with NULL when `curl` is ready to use. */
void libcurl_load(void (*done)(const struct error *failure));
