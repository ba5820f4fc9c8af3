#include "panels/common/model_picker.h"

#include "core/models/model.h"
#include "core/providers/models.h"
#include "panels/common/marks.h"
#include "tui/shell/dialog.h"

enum { A_MODEL, NO_MODEL };

struct choice {
    void (*done)(void *context, const char *id);
    void *context;
    struct endpoint *endpoint;
    cJSON *provider;
    char *note, *none, *retreat;
    struct panel *picker;
    struct lookup *lookup;
};

static void add_model(const struct choice *choice, const char *id)
{
    struct model model = model_under(choice->provider, choice->endpoint, id);
    AUTO_FREE char *price = model_price_words(&model);
    /* At the side rather than as detail, which the filter would search. */
    AUTO_FREE char *aside = xformat("%s%s  %5s", model.no_tools ? "no tools  " : "", price,
                                    model.context ? marks_count(model.context) : "–");
    picker_add(choice->picker, &(struct pick){id, .aside = aside});
}

static void fill(const struct choice *choice, bool failed)
{
    picker_clear(choice->picker);
    if (failed && choice->retreat)
        picker_add(choice->picker, &(struct pick){choice->retreat, .value = NO_MODEL});
    if (choice->none)
        picker_add(choice->picker, &(struct pick){choice->none, .value = NO_MODEL});
    AUTO_JSON cJSON *ids = choice->endpoint ? model_ids(choice->provider, choice->endpoint) : NULL;
    JSON_EACH (id, ids)
        add_model(choice, id->valuestring);
}

static void listed(void *context, const struct endpoint *endpoint, const cJSON *models,
                   const struct error *failure)
{
    struct choice *choice = context;
    choice->lookup = NULL;
    if (!failure)
        model_learn_list(endpoint, models);
    fill(choice, failure);
    picker_note(choice->picker, failure ? STYLE_DANGER : STYLE_MUTED,
                failure        ? failure->text
                : choice->note ? choice->note
                               : "Dollars for a million tokens, then the context window.");
}

static void picked(void *context, const struct pick *pick)
{
    AUTO_FREE struct choice *choice = context;
    models_cancel(choice->lookup);
    choice->done(choice->context, !pick ? NULL : pick->value == NO_MODEL ? "" : pick->label);
    endpoint_free(choice->endpoint);
    cJSON_Delete(choice->provider);
    free(choice->note);
    free(choice->none);
    free(choice->retreat);
}

void model_picker_open(const struct model_picker *request)
{
    struct choice *choice = xmalloc(sizeof *choice);
    *choice = (struct choice){request->done, request->context};
    xreplace(&choice->note, request->note);
    xreplace(&choice->none, request->none);
    xreplace(&choice->retreat, request->retreat);
    choice->picker = dialog_pick(
        &(struct picker_dialog){request->title, "filter, or type any id", true, picked, choice});
    if (request->endpoint) {
        choice->endpoint = endpoint_copy(request->endpoint);
        choice->provider =
            json_copy(request->provider ? request->provider : model_document(request->endpoint));
        choice->lookup = models_list(request->endpoint, listed, choice);
    }
    fill(choice, false);
    picker_select(choice->picker, request->current);
    picker_note(choice->picker, STYLE_MUTED, choice->lookup ? "Asking the server…" : request->note);
}
