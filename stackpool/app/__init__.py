"""The command line, printed sheets and the web service."""
