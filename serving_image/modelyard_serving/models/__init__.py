"""Models that run through their own library, with no engine, such as embedders, diffusers and Whisper."""
