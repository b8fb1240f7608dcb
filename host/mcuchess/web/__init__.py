"""The page for the browser: a face of the session, served to any number of screens."""
