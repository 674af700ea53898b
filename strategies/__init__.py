"""What to do: ways to play, the simulator, and the advisor."""
