"""Self-contained HTML pages, and the theme that the review page shares with them."""
