"""The sampling values for what an OpenAI request leaves out: the publisher's, or the deployment's."""

import json
from contextlib import suppress
from pathlib import Path

from modelyard.resources.schema import Json
from modelyard.wire.sampling import SamplingDefaults


def sampling_defaults(folder: str, options: SamplingDefaults) -> Json:
    defaults: Json = {}
    # As in transformers, a file that cannot be read does not keep the model from loading.
    with suppress(OSError, ValueError, AttributeError):
        for name, value in json.loads(Path(folder, "generation_config.json").read_bytes()).items():
            # One by one, so that a value which is out of range leaves the others in place.
            with suppress(ValueError):
                defaults |= SamplingDefaults.model_validate({name: value}).model_dump(
                    include={name}, exclude_unset=True
                )
    return defaults | options.model_dump(exclude_unset=True)
