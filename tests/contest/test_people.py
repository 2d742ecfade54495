import csv
import io
from pathlib import Path

import pytest
from contest.leagues import League
from msgspec.structs import replace

from bomber.contest.roster import Roster, Version
from bomber.contest.site import class_list, deadlines
from bomber.contest.site.class_list import read_class_list
from bomber.contest.site.database import opening_site
from bomber.contest.site.enrolment import enrol
from bomber.contest.site.finding import entrant_meant
from bomber.contest.site.people import everyone, is_hosts, person_with
from bomber.contest.site.uploads import add_upload, note_progress, upload_queue
from bomber.errors import InputError
from harness import bomber, json_lines

ZOE, BO = ("Zoë Ng", "007", "Red"), ("Bo Li", "12", "")
EXPORTS = {
    "excel": "\ufeffsep=;\r\n\r\n NAME ;Id;Team;\r\n Zoë\xa0 Ng ;007;Red;\r\n;;;\r\nBo Li;12\r\n",
    "titled": 'Name,Bots 101\rname, id, team\r"Zoë Ng" , 007, Red\rname,id,team\rBo Li,12,\r',
    "surname": "Name,Surname,id,team\nZoë,Ng,007,Red\nBo,Li,12,\nBo,Li,12,\n",
    "moodle": '"First name","Last name","ID number",Groups\nZoë,Ng,007,Red\nBo,Li,12,\n',
    "canvas": "Student,ID,SIS User ID,SIS Login ID,Team,Quiz (1)\n,,,,,Manual Posting\n"
    '    Points Possible,,,,,5\nZoë Ng,1,007,z,Red,4\nBo Li,2,12,b,,\n"Student, Test",3,,f0,,\n',
    "canvas groups": "name,canvas_user_id,user_id,group_name\nZoë Ng,1,007,Red\nBo Li,2,12,\n",
    "blackboard": '"Last Name"\t"First Name"\t"Student ID"\t"Team"\n"Ng"\t"Zoë"\t"007"\t"Red"\n'
    '"Li"\t"Bo"\t"12"\t""\n',
}
ANN = Version("ANN", 1, "playing", 0, None)
ROSTER = Roster([ANN, replace(ANN, name="easy", is_baseline=True)])


@pytest.fixture
def site(tmp_path):
    with opening_site(tmp_path) as opened:
        yield opened


def enrolled(site, rows, has_new_ids=False, forces=False):
    (path := site.directory / "list.csv").write_text(f"name,id,team\n{rows}".replace(" ", "\n"))
    with site.transaction():
        return enrol(site, ROSTER, read_class_list(path).people, has_new_ids, forces)


def entrants(site):
    return [person.entrant for person in everyone(site) if not person.has_left]


@pytest.mark.parametrize("kind", EXPORTS)
def test_each_export_gives_the_same_people(kind, tmp_path):
    path = tmp_path / "list.csv"
    path.write_bytes(EXPORTS[kind].encode("utf-16" if kind == "blackboard" else "utf-8"))
    assert [person[1:4] for person in read_class_list(path).people] == [ZOE, BO]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"ann\nbo\n", ":1: no column is named"),
        (b"name\n", "lists nobody"),
        (b"name,id,ID\nann,1,2\n", ":1: two columns"),
        (b"name\nann\nLi, Bo\n", ":3: it has more cells"),
        (b'name,note\nann,"open\nbo,\n', ":2: not CSV"),
        (b"name\nann\nZo\xeb\n", ":3: not UTF-8"),
        (b"Student,ID,SIS Login ID\nann,1,a\nTotal,,\n", ":3: 'Total' has no ID"),
        (b"name,id\n,1\n", ":2: it has no name"),
        (b"name\n\x1b[2J\n", ":2: .* control characters"),
        (b"name\nann\nAnn\n", ":3: Ann is also at .*:2"),
        (b"name,id\nann,\nann,1\n", ":2: ann is also at .*:3"),
        (b"name,id\nann,1\nbo,1\n", ":3: the id 1 is also at"),
        (b"name,id\nann,2.02312E+11\n", ":2: a spreadsheet has rounded"),
        (b'name,groups\nann,"Lab A, Red"\n', ":2: ann is in several groups"),
        (b"name\na\nb\nc\nd\n", ":5: more than the limit of 3"),
    ],
)
def test_an_unclear_list_is_refused_with_its_line(data, message, tmp_path, monkeypatch):
    monkeypatch.setattr(class_list, "MOST_PEOPLE", 3)
    (path := tmp_path / "list.csv").write_bytes(data)
    with pytest.raises(InputError, match=message):
        read_class_list(path)


def test_namesakes_never_share_an_entrant_and_each_keeps_their_own(site):
    enrolled(site, "ann,1 Ann,2 bo,3,Red cy,4,RED")
    assert entrants(site) == ["ANN", "Ann#2", "Red", "Red"]
    with pytest.raises(InputError, match=r"could be ann \(id 1\) of ANN or Ann \(id 2\)"):
        entrant_meant(site, ROSTER, "ann")
    assert enrolled(site, "Ann,2,red bo,3,red cy,4,red ann,5 ann,1,red") == [
        "Ann moved from Ann#2 to Red",
        "ann joined as ann#3",
        "ann moved from ANN to Red",
        "note: ANN has nobody now. It plays in no final, but in the league until retired",
    ]
    enrolled(site, "Annie,2 ann,1", forces=True)
    assert entrants(site) == ["ANN", "Ann#2"]


def test_a_person_is_the_same_when_an_id_comes_goes_or_is_corrected(site):
    enrolled(site, "bo")
    assert enrolled(site, "Bo,007") == enrolled(site, "bo") == []
    assert everyone(site)[0].id == "007"
    assert enrolled(site, "bo,8", has_new_ids=True) == []
    assert [person.id for person in everyone(site)] == ["8"]


@pytest.mark.parametrize(
    ("first", "then", "message"),
    [
        ("bo", "cy bo,,Easy", ":3: easy is a baseline"),
        ("bo", "bo,,red@2", ":2: .* stand for a version"),
        ("bo", "bo cy,,BO", ":2: bo has no team, but would share"),
        ("bo,007", "bo,7", ":2: bo has the id 7, but was enrolled with 007"),
        ("bo,1 bo,2", "bo", ":2: several people"),
        ("bo", "bo,1 bo,2", ":2: no id tells which"),
        ("a b c d e f", "a z", "5 would leave"),
        ("a,,x b,,x c,,x d,,y e,,y", "a b c d e", "5 would lose their team"),
    ],
)
def test_a_doubtful_change_is_refused_whole(site, first, then, message):
    enrolled(site, first)
    before = everyone(site)
    with pytest.raises(InputError, match=message):
        enrolled(site, then)
    assert everyone(site) == before
    if "5 would" in message:
        enrolled(site, then, forces=True)
        assert entrants(site) == then.split()


@pytest.fixture(scope="module")
def empty(tmp_path_factory):
    return League(tmp_path_factory.mktemp("empty"))


@pytest.fixture
def league(empty):
    for path in empty.path.glob("site.sqlite*"):
        path.unlink()
    (empty.folder / "list.csv").write_text("name,id,team,email\nann,01,Red,a@x.test\n=bo,02,,\n")
    return empty


def signed_in(league, rows):
    with opening_site(league.path) as site:
        people = [person_with(site, row["token"]) for row in rows]
    return [person and person.name for person in people]


def test_tokens_last_until_their_person_leaves_or_they_are_renewed(league):
    done = league.ok("enrol", "list.csv", "--url", "https://x.test/bots")
    assert done.stdout.startswith("\ufeffname,entrant,token,link,")
    first = ann, bo = list(csv.DictReader(io.StringIO(done.stdout[1:])))
    assert (ann["entrant"], ann["email"], bo["name"]) == ("Red", "a@x.test", "'=bo")
    assert ann["link"] == f"https://x.test/bots/#token={ann['token']}"
    assert ann["token"].encode() not in (league.path / "site.sqlite").read_bytes()

    (league.folder / "less.csv").write_text("name,id,team\nann,01,Blue\n")
    done = league.ok("enrol", "less.csv", "--json")
    assert (done.stdout, signed_in(league, first)) == ("", ["ann", None])
    assert done.stderr.startswith("ann moved from Red to Blue\n=bo left\n")
    back = json_lines(league.ok("enrol", "list.csv", "--json").stdout)
    assert signed_in(league, first + back) == ["ann", None, "=bo"]

    assert league.command("renew", "02", "nobody").returncode == 2
    new, host = json_lines(league.ok("renew", "01", "ANN", "--host", "--json").stdout)
    assert signed_in(league, [ann, new, *back]) == [None, "ann", "=bo"]
    everybody = json_lines(league.ok("renew", "--all", "--json").stdout)
    assert signed_in(league, [new, *everybody]) == [None, "ann", "=bo"]
    with opening_site(league.path) as site:
        assert is_hosts(site, host["token"])


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="it needs /dev/full")
def test_a_failed_write_loses_no_token(league):
    def fails(verb, argument):
        with open("/dev/full", "w") as full:
            done = bomber("league", verb, league.path, argument, stdout=full, cwd=league.folder)
        return done.returncode == 1 and "run the command again" in done.stderr

    assert fails("enrol", "list.csv")
    rows = json_lines(league.ok("enrol", "list.csv", "--json").stdout)
    assert fails("renew", "--all")
    assert signed_in(league, rows) == ["ann", "=bo"]


def test_an_extension_is_for_the_entrant_of_the_person_named(league):
    league.ok("enrol", "list.csv")
    with opening_site(league.path) as site:
        deadlines.set_deadline(site, common := deadlines.parse_time("2030-01-01T00:00Z"))
        assert league.ok("extend", "01", "2030-01-02T00:00Z").stdout.startswith("Red: extended")
        assert "before everyone's" in league.command("extend", "ann", "2029-01-02").stderr
        assert deadlines.extensions(site) == {"Red": common + 86400}
        league.ok("extend", "red", "none")
        assert deadlines.extensions(site) == {}


def test_hand_ins_go_along_when_all_their_people_move_to_one_entrant(site):
    enrolled(site, "al,1,Red bo,2,Red cy,3,Blue di,4,Green ed,5,Pink flo,6,Pink")
    deadlines.set_deadline(site, 10.0)
    deadlines.extend(site, "red", 20.0)
    red = [(1, "in"), (15, "in"), (16, "failed"), (17, "waiting"), (25, "in")]
    others = [(name, 1, "in") for name in ("Blue", "Green", "Pink")]
    for name, arrived, state in [("Red", *each) for each in red] + others:
        note_progress(site, add_upload(site, name, "", arrived, "", f"{arrived}", 0), state, "")
    with pytest.raises(InputError, match="Blue would keep none of its people, and al would get"):
        enrolled(site, "al,1,Blue bo,2,Blue cy,3,Red di,4,Green ed,5,Pink flo,6,Pink")
    for _ in range(2):  # Red is renamed, Green joins a team with a bot, and Pink splits up.
        enrolled(site, "al,1,Rose bo,2,Rose cy,3,Blue di,4,Blue ed,5,E flo,6,F")
    queued = [each for each in upload_queue(site) if each.state == "queued"]
    assert [(each.entrant, each.arrived, each.path) for each in queued] == [
        ("Rose", arrived, str(arrived)) for arrived in (15, 17, 25)
    ]
    assert deadlines.deadline_of(site, "Rose") == 20


def test_a_name_that_was_given_up_is_only_for_those_who_handed_in_under_it(site):
    enrolled(site, "al,1,Red bo,2,Blue")
    for name, person in ("Red", "al"), ("Blue", "bo"):
        note_progress(site, add_upload(site, name, person, 1, "", name, 0), "in", "")
    enrolled(site, "al,1,Rose bo,2,Blue")
    with pytest.raises(InputError, match="bo would get what they handed in"):
        enrolled(site, "al,1,Rose bo,2,red")
    enrolled(site, "al,1,Red bo,2,Blue")
    assert entrants(site) == ["Red", "Blue"]
