"""Models that run through their own library, with no engine: embedding, diffusion, seq2seq and depth."""
