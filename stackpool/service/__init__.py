"""`stackpool serve`: an HTTP API over the library's calls, which also serves the page.

It is a FastAPI application, run by uvicorn. It keeps no games: each request holds its whole
question. docs/service.md is its manual.

- server.py builds the application and runs it.
- api.py has a function for each path. bodies.py describes what they take, and answers.py the
  replies that the library does not already have. schemas.py describes replies for OpenAPI.
- turns.py runs slow work in threads, and limits how much of it goes on at once.
- guards.py turns away requests that are too large, too slow to arrive, or from another site.
- refusals.py gives every error reply one form, and limits.py holds the limits.
"""
