"""Who said what, on made-up talks and real meetings."""
