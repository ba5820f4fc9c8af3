#include "core/net/libcurl.h"

#include "core/base/library.h"
#include "core/loop/worker.h"
#include "core/net/http.h"

struct libcurl curl;

static void (*when_done)(const struct error *failure);
static struct error failure;
static int (*start_openssl)(uint64_t options, const void *settings);

static bool bind_all(struct error *err)
{
#define BIND(name) &&library_bind(LIBRARY_FILE("curl", 4), "curl_" #name, &curl.name, err)
    return true LIBCURL_FUNCTIONS(BIND);
}

static void load(void *context)
{
    bind_all(&failure);
}

/* Initialising is left to the loop, since an exit would clean OpenSSL up under a worker's feet. */
static void loaded(void *context)
{
    unsetenv(HTTP_LOADING_VARIABLE);
    if (!*failure.text && curl.global_init(CURL_GLOBAL_DEFAULT) != CURLE_OK)
        error_set(&failure, "cannot start libcurl");
    when_done(*failure.text ? &failure : NULL);
}

static void load_openssl(void *context)
{
    library_bind("libssl.so.3", "OPENSSL_init_ssl", &start_openssl, NULL);
}

/* libcurl would start OpenSSL anyway. Doing so while the rest loads saves a tenth of `levi ask`. */
static void openssl_loaded(void *context)
{
    worker_run(load, loaded, NULL);
    if (start_openssl)
        start_openssl(0, NULL);
}

void libcurl_load(void (*done)(const struct error *failure))
{
    when_done = done;
    setenv(HTTP_LOADING_VARIABLE, "1", true);
    worker_run(load_openssl, openssl_loaded, NULL);
}
