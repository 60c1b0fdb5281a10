"""Who said what: embeddings of voices, and their clustering in recordings and live."""
