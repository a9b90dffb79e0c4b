"""How the gateway learns a request's tokens from the pod, also if the request's client has left.

The gateway labels each request with METER_HEADER: a random id for the pod, a space, and a number. While it
has requests on the pod, it reads METER_PATH with that id in READER_HEADER. Each line is a Readings.
"""

from typing import Annotated

from pydantic import Field, TypeAdapter

METER_PATH = "/modelyard/meter"
METER_HEADER, READER_HEADER = "X-Modelyard-Meter", "X-Modelyard-Meter-Reader"
# On a response that is no stream: its final Counts, with spaces between.
TOKENS_HEADER = "X-Modelyard-Tokens"
METER_TYPE = "application/x-modelyard-meter"
# The pod sends a line at least this often.
READING_SECONDS = 0.5

_Count = Annotated[int, Field(ge=0, le=10**10)]
# The prompt tokens, those of them that were cached, and the completion tokens.
Tokens = tuple[_Count, _Count, _Count]
# The Tokens, the milliseconds to the first token or 0, and 1 if a reply ran to its token limit. None falls.
Counts = tuple[_Count, _Count, _Count, _Count, _Count]
COUNTS = TypeAdapter[Counts](Counts)
# By a request's number: its counts so far, and whether it has ended.
Readings = dict[str, tuple[Counts, bool]]
READINGS = TypeAdapter[Readings](Readings)
