"""The ub dialect: poison values, and code that must never be reached."""
