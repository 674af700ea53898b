"""Learning a policy from simulated play alone."""
