import msgspec
import numpy as np
import pytest

from bomber.match.facts import MOST_FACTS, checked_facts, parse_facts
from bomber.match.result import PlayerResult, Result


def test_lines_give_numbers_that_add_up_and_labels_of_which_the_last_stands():
    lines = "n 2\r\n\n  n\t3 \ncost .5\ncost 1e-1\nmap old\nmap two  rooms\nid 007\nbell \a\n"
    facts = {"n": 5, "cost": 0.6, "map": "two  rooms", "id": "007", "bell": "\\x07"}
    assert repr(parse_facts(lines)) == repr(facts)


def test_a_games_facts_become_plain_values_and_text_stays_text():
    given = {"a": np.int64(3), "b": np.float32(0.5), "c": True, "d": "12", "e": np.str_("x")}
    assert msgspec.json.encode(checked_facts(given)) == b'{"a":3,"b":0.5,"c":1,"d":"12","e":"x"}'


@pytest.mark.parametrize(
    ("lines", "words"),
    [
        ("alone", "NAME VALUE"),
        ("x nan", "finite"),
        ("x -Infinity", "finite"),
        ("x 1e999", "finite"),
        (f"x {2**62}\nx {2**62}", "finite"),
        ("x " + "9" * 5000, "finite"),
        ("x " + "y" * 101, "1 to 100 characters"),
        ("=cmd 1", "cannot name a fact"),
        ("n" * 41 + " 1", "cannot name a fact"),
        ("Seat 1", "has that column"),
        ("".join(f"n{n} 1\n" for n in range(MOST_FACTS + 1)), "limit of 32"),
    ],
    ids=lambda text: text[:12],
)
def test_a_fact_past_a_limit_is_refused_with_the_limit(lines, words):
    with pytest.raises(ValueError, match=words):
        parse_facts(lines)


@pytest.mark.parametrize("given", [None, [("a", 1)], {1: 1}, {"a": None}, {"a": [1]}, {"a": ""}])
def test_facts_of_another_type_are_refused(given):
    with pytest.raises(ValueError, match="fact"):
        checked_facts(given)


def test_a_result_without_facts_is_written_as_it_always_was():
    result = Result(None, 0, "draw", 0, (PlayerResult(1, "a", 1, "ok", 0),))
    assert msgspec.json.encode(result) == (
        b'{"winner":null,"turns":0,"reason":"draw","seed":0,"players":[{"seat":1,"name":"a",'
        b'"rank":1,"status":"ok","missed":0,"moves":0,"think_ms":0.0,"longest_ms":0.0,'
        b'"fault":null,"score":null,"timed":0}]}'
    )
