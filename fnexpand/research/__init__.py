"""The reproductions of two papers, which the product does not need."""
