from evals.asking import recurring


def test_a_simulated_owner_is_asked_less_as_tasks_recur(tmp_path):
    tallies = recurring.run(tmp_path / "z.db", seed=1, tasks=8)
    early, late = (
        sum(t.questions for t in half) / sum(t.needs for t in half) for half in (tallies[:4], tallies[4:])
    )
    assert late < early
