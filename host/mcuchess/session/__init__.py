"""One session with the board. A face draws its `State`, and sends it typed lines."""
