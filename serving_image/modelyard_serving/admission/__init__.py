"""Who is calling, whether their work is admitted, in what order it runs, and what it has used."""
