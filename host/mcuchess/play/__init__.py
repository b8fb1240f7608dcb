"""A game in progress as the PC sees it, shared by the line mode and the full screen."""
