"""What a reviewer can do to proposals, and the draft frames."""
