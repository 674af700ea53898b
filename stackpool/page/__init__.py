"""The page for a phone. `web/` is what runs in the browser, and the modules here write it out."""
