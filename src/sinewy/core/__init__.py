"""The data model that every system shares."""
