/* Made-up calls for `plugin check`, built from the schema and a plugin's manifest. */
#ifndef HOST_CHECK_SAMPLE_H
#define HOST_CHECK_SAMPLE_H

#include "proto/schema.h"

/* A list of {"subject", "frame", "timeout_ms"}: a call for each subscription, tool and platform. */
ndfc_value *sample_calls(const ndfc_value *manifest);

/* One more such call: the job that `schedule` has set with these params is due. */
ndfc_value *sample_job_call(const ndfc_value *manifest, const ndfc_value *job);

/* The same call without the fields that its event may leave out, or NULL if it has none. */
ndfc_value *sample_sparse(const ndfc_value *frame);

/* What a host might answer. */
ndfc_value *sample_answer(const schema_shape *method, const ndfc_value *params);

#endif
