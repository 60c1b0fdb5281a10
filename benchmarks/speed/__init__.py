"""How long people wait, and what the app costs, beside the peers in the same run."""
