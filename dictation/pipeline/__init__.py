"""From audio to text: synchronous parts, and the threads that run them live."""
