#include "core/formats/format.h"

const struct format modelfile_format = {"modelfile"};
