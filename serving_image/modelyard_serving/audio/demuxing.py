"""The frames of a file's sound track, as FFmpeg's command line reads them."""

import io
import re
from collections.abc import Callable, Iterator
from itertools import pairwise

import av
from av.container import InputContainer
from av.stream import Disposition

from modelyard_serving.errors import BadRequestError, TooLargeError

# FFmpeg's audio and video formats, except game formats and playlists, which refer to other files.
DEMUXERS = (
    "aa,aac,ac3,ac4,act,adx,aea,aiff,amr,amrnb,amrwb,apac,ape,asf,ast,au,avi,avr,bit,bonk,caf,codec2,dhav,"
    "dsf,dss,dts,dtshd,dv,eac3,epaf,flac,flv,g729,gsm,gxf,hcom,iamf,iff,ilbc,ircam,ivr,lc3,live_flv,loas,"
    "matroska,mlp,mmf,mov,mp3,mpc,mpc8,mpeg,mpegts,mxf,nistsphere,nsp,nsv,nut,nuv,ogg,oma,osq,pvf,qcp,qoa,"
    "rka,rm,sds,shn,sox,spdif,swf,tak,truehd,tta,voc,vqf,w64,wav,wavarc,wtv,wv,wve,xwma"
)
OPTIONS = {"format_whitelist": DEMUXERS, "protocol_whitelist": "none"}
MOST_OGG_STREAMS = 1000
# How many tracks to try if the first ones are empty. Each attempt takes a pass over the file.
TRIED_TRACKS = 3
ID3_HEADER = re.compile(rb"ID3[\x02-\x04]..([\x00-\x7f]{4})", re.DOTALL)
OGG_FIRST_PAGE = b"OggS\x00\x02"


def _without_id3_tag(content: bytes) -> bytes:
    """Strips an ID3 tag. Taggers put one before any format, where it hides the format's magic bytes."""
    if not (header := ID3_HEADER.match(content)):
        return content
    size = sum(digit << 7 * place for place, digit in enumerate(reversed(header[1])))
    # A tag with a wrong size is left to FFmpeg.
    return content[header.end() + size :] or content


def _joined_files(content: bytes) -> list[bytes]:
    """Splits a chain of Ogg files, which FFmpeg reads only while their rate and channels stay the same."""
    if not content.startswith(OGG_FIRST_PAGE):
        return [content]
    if content.count(OGG_FIRST_PAGE) > MOST_OGG_STREAMS:
        raise TooLargeError(f"file has over {MOST_OGG_STREAMS:,} Ogg streams.", "file")
    pages = [one.start() for one in re.finditer(OGG_FIRST_PAGE, content)]
    # The tracks of one file have adjacent first pages, so only a first page after other pages starts a file.
    starts = [page for before, page in pairwise(pages) if content.find(b"OggS", before + 1) < page]
    return [content[start:end] for start, end in pairwise([0, *starts, len(content)])]


def _open(content: bytes) -> InputContainer:
    try:
        return av.open(io.BytesIO(content), "r", container_options=OPTIONS, metadata_errors="ignore")
    except (av.FFmpegError, ValueError):
        message = "file is no recording in a format such as WAV, MP3, M4A, OGG, FLAC or WebM"
        raise BadRequestError(f"{message}, or its header is damaged or missing.", "file") from None


def _tracks(container: InputContainer) -> list[av.AudioStream]:
    """The decodable sound tracks: the default one first, and then by most channels."""
    if not container.streams.audio:
        raise BadRequestError("file has no sound track.", "file")
    if not (known := [one for one in container.streams.audio if one.codec_context is not None]):
        raise BadRequestError("file has its sound in a codec that FFmpeg cannot decode.", "file")
    return sorted(known, key=lambda one: (Disposition.default not in one.disposition, -one.channels))


class Demuxer:
    """Decodes a file's audio. It skips damaged parts, and refuses a file only if nothing decodes."""

    def __init__(self, check_cancelled: Callable[[], None]) -> None:
        self._check_cancelled = check_cancelled
        self._frame_count = 0
        self._problem: BadRequestError | None = None

    def _note_damage(self) -> None:
        self._problem = self._problem or BadRequestError(
            "file is damaged: none of it can be decoded.", "file"
        )

    def _packets(
        self, container: InputContainer, track: av.AudioStream
    ) -> "Iterator[av.Packet[av.AudioStream] | None]":
        try:
            # An empty packet would signal the end of the stream to the decoder.
            yield from (one for one in container.demux(track) if one.size)
        # PyAV raises IndexError at the end of a file in which a new track has appeared.
        except (av.FFmpegError, IndexError):
            self._note_damage()
        yield None

    def _track_frames(self, container: InputContainer, track: av.AudioStream) -> Iterator[av.AudioFrame]:
        for packet in self._packets(container, track):
            self._check_cancelled()
            try:
                frames = track.codec_context.decode(packet)
            except av.FFmpegError:
                self._note_damage()
            else:
                self._frame_count += len(frames)
                yield from frames

    def _file_frames(self, content: bytes) -> Iterator[av.AudioFrame]:
        """The frames of the file's first track that is not empty."""
        count_before = self._frame_count
        for number in range(TRIED_TRACKS):
            with _open(content) as container:
                tracks = _tracks(container)
                yield from self._track_frames(container, tracks[number])
            if self._frame_count > count_before or number + 1 == len(tracks):
                return

    def frames(self, content: bytes) -> Iterator[av.AudioFrame]:
        for file in _joined_files(_without_id3_tag(content)):
            self._check_cancelled()
            try:
                yield from self._file_frames(file)
            except BadRequestError as problem:
                self._problem = problem
        if self._problem and not self._frame_count:
            raise self._problem
