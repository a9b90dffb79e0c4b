"""Recordings: decoding their files, and writing their transcripts."""
