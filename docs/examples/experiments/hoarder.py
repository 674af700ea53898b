def hoard(position, doubt: float = 1.0):
    """Collect cards of one rank, but doubt a rank that can no longer make four."""

    def worth(swap):
        stack, _ = position.after(swap)
        held = {card.rank: sum(c.rank == card.rank for c in stack) for card in stack}
        dead = {r for r, n in held.items() if n + sum(position.unseen[4 * r : 4 * r + 4]) < 4}
        return sum(4**n * (1 - doubt if r in dead else 1) for r, n in held.items())

    return max(position.swaps, key=worth)
