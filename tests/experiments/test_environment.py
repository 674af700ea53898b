from pathlib import Path

import gymnasium
import pytest
from gymnasium.utils.env_checker import check_env

import stackpool
from stackpool.experiments.environment import TaskEnv, observe

WILD = {"deck": "euchre", "add": "2xJk As", "jokers": "wild"}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("options", [{}, {"target": 1, "render_mode": "ansi", **WILD}])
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
