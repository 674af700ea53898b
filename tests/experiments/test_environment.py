from pathlib import Path

import gymnasium
import pytest
from gymnasium.utils.env_checker import check_env

import stackpool
from stackpool.experiments.environment import TaskEnv, observe

WILD = {"deck": "euchre", "add": "2xJk As", "jokers": "wild"}
VARIANT = {"pool_size": 3, "may_pass": True, "short_last_pool": True}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("options", [{}, {"target": 1, "render_mode": "ansi", **WILD}, VARIANT])
def test_check_env(options):
    environment = gymnasium.make("stackpool.experiments.environment:Stackpool-v0", **options)
    check_env(environment.unwrapped)
    assert environment.reset(seed=1)[0] in environment.observation_space


def test_a_deck_with_unknown_cards_is_refused_here_and_by_a_config(write, summary):
    counted = write("counted.deck", "standard\ncount 54\n")
    with pytest.raises(stackpool.InputError, match="the environment needs them all"):
        TaskEnv(deck=counted)
    with pytest.raises(stackpool.InputError, match="an experiment needs them all"):
        summary("targets = 6\nstrategies = 'random'\ndecks = [{ file = 'counted.deck' }]")


def test_following_hints_wins_as_often_as_the_optimum():
    environment, episodes, rewards = TaskEnv("royal-flush"), 200, 0.0
    for seed in range(episodes):
        seen, _ = environment.reset(seed=seed)
        over = False
        while not over:
            at = environment.position
            assert str(seen) == str(observe(at))
            swaps = stackpool.hint(8, at.stack, at.pool, at.discards).swaps
            seen, reward, over, _, _ = environment.step(at.move(swaps[0].swap))
            assert seen in environment.observation_space
            rewards += reward
    assert rewards / episodes == pytest.approx(0.6447, abs=0.1)
    with pytest.raises(gymnasium.error.ResetNeeded):
        environment.step(0)


@pytest.mark.parametrize("action", [25, -1, 1.5, None])
def test_an_illegal_action_is_named(action):
    environment = TaskEnv()
    environment.reset(seed=0)
    with pytest.raises(stackpool.InputError, match=str(action)):
        environment.step(action)


def test_the_manuals_agent_follows_the_size_of_the_pool():
    manual = (Path(__file__).parents[2] / "docs/gymnasium.md").read_text(encoding="utf-8")
    exec(manual.split("```python")[2].split("```")[0], agent := {})
    game = stackpool.Game.from_table(stackpool.make_deck(pool_size=3), "quads")
    position = game.deal("Kh Ks 2h 9c 9d").deal("4s Kd 8c").position
    assert list(map(str, agent["choose"](position))) == ["2h", "Kd"]


def test_the_manuals_agent_is_graded(write, summary):
    manual = (Path(__file__).parents[2] / "docs/gymnasium.md").read_text(encoding="utf-8")
    episode, agent = (part.split("```")[0] for part in manual.split("```python")[1:])
    exec(episode, {})
    write("agent.py", agent)
    agent, chance = summary("targets = 1\nstrategies = ['agent:choose', 'random']\ngames = 200")
    assert float(agent["regret_high"]) < float(chance["regret_low"])


def test_most_cards_gives_decks_one_observation_space():
    plain, longer = (TaskEnv(add=add, most_cards=60) for add in ("", "As As Ks"))
    assert plain.observation_space == longer.observation_space
    assert longer.reset(seed=1)[0] in plain.observation_space
    with pytest.raises(ValueError, match="52 or more"):
        TaskEnv(most_cards=50)


def test_the_spaces_follow_the_house_rules():
    written, variant = TaskEnv(), TaskEnv("royal-flush", **VARIANT)
    assert (written.action_space.n, written.observation_space["pool"].shape) == (25, (5,))
    assert (variant.action_space.n, variant.observation_space["pools_left"].n) == (16, 16)
    assert TaskEnv(max_pools=4, most_cards=60).observation_space["pools_left"].n == 4
    first, _ = variant.reset(seed=3)
    for _ in range(15):
        seen, _, over, _, _ = variant.step(15)
        assert not over and seen["stack"].tolist() == first["stack"].tolist()
    # The last Pool has two cards, so its third place repeats the first.
    assert seen in variant.observation_space and seen["pool"][2] == seen["pool"][0]
    last, _, over, _, info = variant.step(3 * 4 + 2)
    assert over and info["pools"] == 16 and last["stack"][4] == seen["pool"][0]
