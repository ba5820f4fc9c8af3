#include "core/net/libcurl.h"

#include "core/base/library.h"
#include "core/loop/worker.h"
#include "core/net/http.h"

struct libcurl curl;

static void (*when_done)(const struct error *failure);
static struct error failure;
static struct timer meanwhile;

typedef int openssl_start(uint64_t options, const void *settings);
static openssl_start *_Atomic start_openssl;

static bool bind_all(struct error *err)
{
#define BIND(name) &&library_bind(LIBRARY_FILE("curl", 4), "curl_" #name, &curl.name, err)
    return true LIBCURL_FUNCTIONS(BIND);
}

/* Loaded alone, a large library finds its own symbols without searching thirty others first. */
static void load(void *context)
{
    openssl_start *found = NULL;
    library_bind("libssl.so.3", "OPENSSL_init_ssl", &found, NULL);
    start_openssl = found;
#ifdef LIBCURL_BRINGS_GNUTLS
    library_bind("libgnutls.so.30", "gnutls_check_version", &found, NULL);
#endif
    bind_all(&failure);
}

/* Initialising is left to the loop, since an exit would clean OpenSSL up under a worker's feet. */
static void loaded(void *context)
{
    timer_stop(&meanwhile);
    unsetenv(HTTP_LOADING_VARIABLE);
    if (!*failure.text && curl.global_init(CURL_GLOBAL_DEFAULT) != CURLE_OK)
        error_set(&failure, "cannot start libcurl");
    when_done(*failure.text ? &failure : NULL);
}

/* libcurl would start OpenSSL anyway. Doing so while the rest loads saves a tenth of `levi ask`. */
static void start_openssl_early(void *context)
{
    openssl_start *start = start_openssl;
    if (start)
        start(0, NULL);
    else
        timer_start(&meanwhile, 1, start_openssl_early, NULL);
}

void libcurl_load(void (*done)(const struct error *failure))
{
    when_done = done;
    setenv(HTTP_LOADING_VARIABLE, "1", true);
    worker_run(load, loaded, NULL);
    timer_start(&meanwhile, 0, start_openssl_early, NULL);
}
