import pytest
from arcfast.errors import InputError
from arcfast.solver import load_settings
from pydantic import BaseModel, ValidationError

from scripts import settings_reference


def test_options_override_the_file_which_overrides_the_defaults(tmp_path):
    config = tmp_path / "run.toml"
    config.write_text("seed = 4\ntime = 9\n[swarm]\nc1 = 0.25\n")
    settings = load_settings(config, time=2, seed=None)
    assert (settings.seed, settings.time, settings.swarm.c1, settings.swarm.c2) == (4, 2, 0.25, 1.5)
    with pytest.raises(ValidationError):
        settings.swarm.c1 = 1


def test_with_a_model_the_defaults_are_the_published_ones():
    settings = load_settings(model="ollama:any")
    swarm, evolve = settings.swarm, settings.evolve
    assert (swarm.particles, swarm.iterations, swarm.candidates, swarm.hypotheses) == (6, 10, 5, 3)
    assert (swarm.w, swarm.c1, swarm.c2) == (0.5, 1.5, 1.5)
    assert (evolve.iterations, evolve.parents, evolve.percentile, evolve.novelty) == (
        16,
        2,
        99,
        0.2,
    )
    assert (evolve.correctness, evolve.transfer, evolve.simplicity) == (0.9, 0.07, 0.03)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[swarm]\ninertia = 1", r"swarm\.inertia: unknown setting"),
        ("sead = 1", "sead: unknown setting"),
        ("[swarm]\nparticles = 0", r"swarm\.particles: .*greater than or equal to 1"),
        ("[swarm]\nw = nan", r"swarm\.w: .*finite"),
        ("swarm = 3", "swarm: "),
        ("strategy = 'best'", "strategy: .*'evolve'"),
        ("embedder = 'text'", "embedder: "),
        ("seed = ", r"run\.toml.*(line 1|end of document)"),
    ],
)
def test_a_bad_setting_is_named(tmp_path, text, message):
    (tmp_path / "run.toml").write_text(text)
    with pytest.raises(InputError, match=message):
        load_settings(tmp_path / "run.toml")


def test_a_file_saved_on_windows_reads_the_same(tmp_path):
    (tmp_path / "run.toml").write_bytes("# é\r\nseed = 4\r\n".encode("utf-8-sig"))
    assert load_settings(tmp_path / "run.toml") == load_settings(seed=4)


def test_limits_are_not_part_of_what_shapes_a_search():
    limited = load_settings(time=1, max_calls=2, native={"evaluations": 3})
    assert limited.without_limits() == load_settings().without_limits()
    for other in {"seed": 1}, {"auto": {"strategy": "evolve"}}:
        assert load_settings(**other).without_limits() != load_settings().without_limits()


def test_the_reference_refuses_a_setting_without_a_description():
    class Beam(BaseModel):
        width: int = 4

    with pytest.raises(SystemExit, match=r"Beam\.width"):
        settings_reference.table(Beam, {})


def test_the_reference_is_up_to_date():
    expected = settings_reference.page()
    assert settings_reference.PAGE.read_text() == expected, "run scripts/settings_reference.py"
