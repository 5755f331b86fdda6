/* What the small model is asked: should the bot speak now? */
#ifndef PLUGINS_SUBAGENT_QUESTION_H
#define PLUGINS_SUBAGENT_QUESTION_H

#include <ndfc/value.h>

/* The params of `complete`. `setup` is the params of `init`, and `gate` those of `preprocess`. */
ndfc_value *question_build(const ndfc_value *setup, const ndfc_value *gate);

#endif
