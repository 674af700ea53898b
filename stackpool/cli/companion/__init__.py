"""`play` and `review`: the dialogue at the table, and the games that it saves."""
