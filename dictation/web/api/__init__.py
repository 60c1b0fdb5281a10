"""OpenAI's audio API, answered by our models."""
