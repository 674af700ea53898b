"""`stackpool serve`: the HTTP API. It also sends the page."""
