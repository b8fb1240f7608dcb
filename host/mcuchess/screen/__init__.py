"""The full-screen terminal, in Textual."""
