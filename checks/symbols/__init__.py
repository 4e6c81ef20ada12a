"""The names that a memory uses, and where the code defines or once defined them."""
