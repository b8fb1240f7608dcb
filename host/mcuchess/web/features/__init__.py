"""The server's side of the screens. Every `Feature` in this package is found and served."""
