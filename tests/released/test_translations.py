"""A user's catalogue and wording outlive the captions that they were written for."""

import tomllib
from pathlib import Path

import pytest
from viewing import momentum

from manim_momentum.settings.spec import load_spec
from manim_momentum.words import migration
from manim_momentum.words.catalogue import built_in, load_catalogue
from manim_momentum.words.migration import Changes

FRENCH = 'language.tag = "fr"\nlanguage.name = "Français"\n'
CHANGES = Changes(
    renamed={
        "race.captions.clock": "race.captions.race_steady",
        "race.beats.finish": "race.beats.results",
        "labels.tick": "labels.step",
        "labels.moved": "valley.captions.kicks",
    },
    gone=["race.captions.cheer", "race.beats.podium", "noise.captions.hiss"],
)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def recut(monkeypatch):
    monkeypatch.setattr(migration, "changes", lambda: CHANGES)


def transcribe(catalogue, options="", target="race"):
    Path("fr.toml").write_text(FRENCH + catalogue, encoding="utf-8")
    done = momentum(f"render {target} --set steps=3 --language fr.toml --format txt --out . {options}")
    return Path(done.stdout.strip()).read_text(encoding="utf-8"), done.stderr


def test_what_a_catalogue_lacks_is_shown_in_english_and_listed_if_the_film_uses_it():
    text, told = transcribe('race.captions.race_steady = "L’horloge."')
    assert "L’horloge." in text
    assert built_in()["race.captions.start_together"] in text
    for key in ("race.captions.start_together", "race.title", "race.beats.start", "labels.gd"):
        assert told.count(f"fr.toml lacks {key},") == 1
    for key in ("race_steady", "start_apart", "race.question", "valley.", "page.", "speech.", "labels.crest"):
        assert key not in told


def test_nothing_is_listed_for_other_beats_or_for_the_users_own_wording():
    _, told = transcribe("", "--beat race --set title=Course --set wording.gd=descente")
    assert "race.captions.race_steady" in told
    assert not any(key in told for key in ("start_together", "beats.start", "race.title", "labels.gd,"))


def test_a_catalogue_follows_renamed_keys_and_is_told_of_those_that_are_gone(recut):
    old = 'race.captions.clock = "Tic."\nrace.captions.cheer = "{who} !"\nnoise.captions.hiss = "Chut."\n'
    text, told = transcribe(old + 'race.reveal = "finish"\nlabels.step = "pas"\nlabels.tick = "vieux"')
    assert "Tic." in text
    assert ("race.captions.cheer is no longer used" in told, "hiss" in told) == (True, False)
    assert [load_catalogue("fr.toml")[key] for key in ("race.reveal", "labels.step")] == ["results", "pas"]


def test_settings_follow_renamed_keys_and_are_told_of_those_that_are_gone(recut):
    wording = 'wording = { clock = "Tic.", cheer = "{who} !", moved = "Ailleurs." }'
    Path("old.toml").write_text(f'lesson = "race"\nbeats = ["race", "finish", "podium"]\n{wording}')
    text, told = transcribe("", target="old.toml")
    assert ("Tic." in text, "The results" in text, "The start" in text) == (True, True, False)
    assert all(f"{name} is no longer part of race" in told for name in ("wording.cheer", "moved", "beat podium"))
    assert load_spec("race", {"beats": ["podium"]}).style.presentation.beats is None


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (FRENCH + 'race.captions.race_stedy = "Tic."', "Did you mean race_steady?"),
        (FRENCH + 'race.captions.clock = "{tic}"', "must have the placeholders"),
        ('language.name = "Français"', "language.tag is missing"),
    ],
)
def test_a_mistake_is_still_refused(recut, text, message):
    Path("fr.toml").write_text(text, encoding="utf-8")
    done = momentum("trace race --set language=fr.toml", code=2)
    assert message in done.stderr


def test_the_table_names_only_keys_that_have_left_and_leads_to_keys_that_exist():
    renamed, gone = migration.changes()
    assert not {*renamed, *gone} & built_in().entries.keys()
    assert set(renamed.values()) <= built_in().entries.keys()


def test_init_language_gives_a_whole_catalogue():
    momentum("init language --out new/fr.toml")
    assert tomllib.loads(momentum("init language").stdout) == tomllib.loads(Path("new/fr.toml").read_text("utf-8"))
    catalogue = load_catalogue("new/fr.toml")
    assert (catalogue.entries, catalogue.untranslated) == (built_in().entries, set())


def test_init_never_overwrites():
    assert momentum("init race --out mine.toml").stdout == "mine.toml\n"
    written = Path("mine.toml").read_text(encoding="utf-8")
    assert written == momentum("init race").stdout
    done = momentum("init valley --out mine.toml", code=2)
    assert "mine.toml exists already" in done.stderr
    assert Path("mine.toml").read_text(encoding="utf-8") == written
