"""One function for each job of a user: the public API."""
