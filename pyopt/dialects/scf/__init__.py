"""The scf dialect: structured loops and branches."""
