#include "core/formats/format.h"

const struct format character_card_format = {"character-card"};
