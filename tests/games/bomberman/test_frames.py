import random

import pytest
from bomberman_play import facts, play, random_game, random_turns, stage

from bomber._core import Bomberman, bomberman_full_turn
from bomber.games.bomberman import frames
from bomber.games.bomberman.frames import TurnReader
from bomber.games.bomberman.game import SAMPLE
from bomber.games.bomberman.referee import BombermanReferee
from bomber.games.bomberman.rules import CLASSIC


def test_a_full_turn_lists_what_the_rows_cannot_show():
    game = stage(CLASSIC, "1..X2", bombs=[(3, 1, 1)], radius=2)
    play(game, "B", "B")
    assert bomberman_full_turn(game.view(0)).decode().splitlines() == [
        *["7 5", "#######", "#1***2#", "#######", "#######", "#######", "TURN 1"],
        *["PLAYER 1 1 1 1 1 1 1 3 2 0 B", "PLAYER 2 1 5 1 5 1 0 3 2 0 -", "BOMB 1 1 11 2 1 -"],
        *["FLAME 2 1 3 0", "FLAME 3 1 3 0", "FLAME 4 1 3 1"],
    ]


def test_full_frames_read_back_as_the_seats_view_and_play_on_alike():
    for seed in range(100):
        game, draw = random_game(seed, solid_players=True)
        reader = TurnReader(frames.full_settings(game))
        assert reader.rules == game.rules
        for moves in random_turns(game, draw):
            view = game.view(draw.randrange(game.seats))
            read = reader.read(bomberman_full_turn(view))
            for _ in range(3):
                assert (read.turn, read.over, facts(read)) == (view.turn, view.over, facts(view))
                if not view.over:
                    view.step(moves)
                    read.step(moves)


def test_lines_and_settings_that_a_later_version_adds_are_ignored():
    game = stage(CLASSIC, "1.2")
    reader = TurnReader(frames.full_settings(game) + b"GRAVITY 1\n")
    assert facts(reader.read(bomberman_full_turn(game) + b"METEOR 1 2\n")) == facts(game)


def test_words_that_a_later_version_adds_to_a_line_are_ignored():
    game = stage(CLASSIC, "1.2", fuse=4)
    reader = TurnReader(frames.full_settings(game).replace(b"\n", b" 7\n"))
    assert reader.rules == game.rules
    turn = bomberman_full_turn(game).replace(b"\n", b" 7\n").replace(b"# 7", b"#")
    assert facts(reader.read(turn)) == facts(game)


def test_the_sample_format_has_only_its_own_characters():
    game = stage(SAMPLE.rules, "1.2Rb.", bombs=[(6, 1, 1)], radius=1)
    play(game, "BR", "-B")
    assert frames.sample_turn(game).splitlines()[:3] == [b"8 5", b"########", b"#o16#__#"]


def test_the_sample_settings_tell_the_truth():
    settings = frames.sample_settings(BombermanReferee(SAMPLE, 2, 0).game)
    assert settings == b"NB_BOMBS 10\nBOMB_DURATION 6\nBOMB_RADIUS 5\n"
    game = stage(SAMPLE.rules, "1....23")
    play(game, "B----")
    assert game.living() == (0, 1, 2)
    play(game, "-")
    assert game.living() == (2,)


def test_sample_frames_read_back_with_their_fuses_counted():
    for seed in range(30):
        game = Bomberman.generate(SAMPLE.rules, 2 + seed % 3, 9, 8, seed)
        reader = TurnReader(frames.sample_settings(game))
        reader.read(frames.sample_turn(game))
        for _ in random_turns(game, random.Random(seed)):
            read = reader.read(frames.sample_turn(game))
            assert (read.turn, read.living()) == (game.turn, game.living())
            assert [bomb[:4] for bomb in read.bombs()] == [bomb[:4] for bomb in game.bombs()]
            assert frames.sample_turn(read) == frames.sample_turn(game)


@pytest.mark.parametrize("body", [b"", b"WINNER 1\n", b"5 5\n#####\n", b"\xff"])
@pytest.mark.parametrize("settings", [frames.full_settings, frames.sample_settings])
def test_another_games_frames_are_refused(settings, body):
    with pytest.raises(ValueError, match="not a Bomberman turn"):
        TurnReader(settings(stage(CLASSIC, "1.2"))).read(body)
    with pytest.raises(ValueError, match="not the settings of a Bomberman game"):
        TurnReader(b"DIMENSIONS 800 800\n")
