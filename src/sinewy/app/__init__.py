"""The local page. It parses a request, calls one workflow and shows the result."""
