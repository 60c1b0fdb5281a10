"""Captions for the room, and OpenAI's audio API. Import the servers only when they are used."""
