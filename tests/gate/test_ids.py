import pytest
from hypothesis import given
from hypothesis import strategies as st

from ruleward.model.lock import Lock, Pin
from ruleward.model.verdict import Acknowledgement
from ruleward.repo.lock import format_lock, read_lock
from tests.gate.samples import FINE, LIBRARY, REMINDER, RENEWAL, citing, found, ids

ON_TOP = {"docs/prd.md": ("## Rules\n", f"## Rules\n\n{FINE}\n")}
PINNED = {"BR-0001": RENEWAL, "BR-0002": REMINDER}


def test_sentences_are_numbered_in_document_order(library):
    assert ids(library) == PINNED
    assert found(library.check()) == []


def test_an_id_that_is_relied_on_must_be_pinned(repo):
    run = repo.commit(LIBRARY).check()
    assert (run.verdict, found(run)) == ("NEEDS_REVISION", ["unpinned-id BR-0001", "unpinned-id BR-0002"])


def test_a_sentence_on_top_takes_the_next_number(library):
    assert found(library.stage(ON_TOP).check("--staged")) == ["uncovered BR-0003"]


def test_with_no_lock_ids_are_carried_over_from_the_base(repo):
    repo.commit(LIBRARY).stage(ON_TOP)
    assert found(repo.check("--staged"), "uncovered") == ["uncovered BR-0003"]
    repo.run("sync")
    assert ids(repo.commit()) == PINNED | {"BR-0003": FINE}


def test_an_id_survives_moving_and_rewording(library):
    reworded = "The library MUST refuse any renewal once the loan is older than 90 days."
    library.commit({"docs/prd.md": f"{FINE}\n\n{reworded}\n", "docs/mail-prd.md": REMINDER})
    expected = {"BR-0001": reworded, "BR-0002": REMINDER, "BR-0003": FINE}
    assert ids(library) == expected
    library.run("sync")
    assert ids(library.commit()) == expected
    assert "retired" not in library.read("ruleward.lock")


def test_a_retired_id_is_never_reused_but_returns_with_its_sentence(library):
    library.write({"docs/prd.md": (REMINDER, "")}).run("sync")
    library.commit().write({"docs/prd.md": (RENEWAL, f"{RENEWAL}\n\n{FINE}")})
    assert list(ids(library)) == ["BR-0001", "BR-0003"]
    assert "retired" in library.check().finding("orphan")["finding"]
    assert ids(library.write({"docs/prd.md": LIBRARY["docs/prd.md"]})) == PINNED


def test_an_unrelated_sentence_does_not_inherit_an_id(library):
    assert list(ids(library.write({"docs/prd.md": (REMINDER, FINE)}))) == ["BR-0001", "BR-0003"]


def test_a_refused_document_retires_nothing(library):
    before = library.read("ruleward.lock")
    library.write({"docs/prd.md": "<<<<<<< ours\na\n=======\nb\n>>>>>>> theirs\n"}).run("sync")
    assert library.read("ruleward.lock") == before
    assert library.check().found == ["unreadable"]


def test_generated_ids_avoid_the_authors(repo):
    repo.write({"prd.md": f"{RENEWAL}\n\n- **BR-001** {FINE}\n"})
    assert list(ids(repo)) == ["BR-0002", "BR-001"]


def test_parts_avoid_the_authors_letters(repo):
    both = "The desk MUST stamp the card and MUST NOT keep it."
    repo.write({"prd.md": f"- **FR22:** {both}\n- **FR22a:** {FINE}\n"})
    assert list(ids(repo)) == ["FR22b", "FR22c", "FR22a"]


def test_items_under_a_heading_keep_their_numbers(repo):
    repo.write({"prd.md": f"## UC-7: Loans\n\n- {RENEWAL}\n- {REMINDER}\n"}).run("sync")
    repo.commit().commit({"prd.md": f"## UC-7: Loans\n\n- {FINE}\n- {REMINDER}\n"})
    assert ids(repo) == {"UC-7.3": FINE, "UC-7.2": REMINDER}


def test_sync_says_what_it_wrote_and_is_then_quiet(repo):
    repo.write(LIBRARY)
    assert repo.run("sync", "--check").code == 1 and not (repo.root / "ruleward.lock").exists()
    assert "wrote ruleward.lock: 2 pinned, 2 new" in repo.run("sync").out
    assert (repo.run("sync", "--check").code, repo.run("sync").out) == (0, "ruleward.lock is up to date\n")


HOLD = "A member MUST NOT hold more than 5 books."


@pytest.fixture
def collided(library):
    """Two branches each took BR-0003, and cite it in the same test file."""
    library.commit({"test_new.py": "import a\n" + "\n" * 3 + "import b\nimport c\n"}).git("branch", "other")
    for branch, rule, anchor in (("main", FINE, "import a\n"), ("other", HOLD, "import c\n")):
        library.git("checkout", "-q", branch)
        test = citing("BR-0003", f"test_{branch}_br_0003")
        library.write({f"docs/{branch}-prd.md": rule, "test_new.py": (anchor, anchor + test)}).run("sync")
        library.commit()
    return library


@pytest.mark.parametrize(
    "on, command", [("main", "merge other"), ("other", "merge main"), ("other", "rebase main")]
)
@pytest.mark.parametrize("style", ["merge", "diff3"])
def test_sync_repairs_two_branches_that_took_the_same_number(collided, on, command, style):
    collided.git("checkout", "-q", on)
    assert collided.git("-c", f"merge.conflictStyle={style}", *command.split(), check=False).returncode
    assert collided.check().code == 2 and "ruleward sync" in collided.check().err
    assert "BR-0003 of the other branch is now BR-0004" in collided.run("sync").out
    assert ids(collided) == PINNED | {"BR-0003": FINE, "BR-0004": HOLD}
    tests = collided.read("test_new.py")
    assert (
        citing("BR-0003", "test_main_br_0003") in tests and citing("BR-0004", "test_other_br_0004") in tests
    )
    assert found(collided.check()) == []


def test_sync_repairs_a_collision_that_was_committed(collided):
    collided.git("checkout", "-q", "main")
    collided.write({".git/info/attributes": "ruleward.lock merge=union\n"}).git("merge", "other")
    assert "two rules have the id BR-0003" in collided.check().err
    collided.run("sync")
    assert citing("BR-0004", "test_other_br_0004") in collided.read("test_new.py")
    assert found(collided.check()) == []


@pytest.mark.parametrize(
    "damage, says", [(("version 1", "version 2"), "Upgrade"), (("rule BR", "rul BR"), ":3")]
)
def test_a_damaged_lock_is_an_error_and_is_left_alone(library, damage, says):
    before = library.write({"ruleward.lock": damage}).read("ruleward.lock")
    for run in (library.check(), library.run("sync")):
        assert run.code == 2 and "ruleward.lock" in run.err and says in run.err
    assert library.read("ruleward.lock") == before


def test_format_version_1_reads_whole():
    text = (
        'version 1\r\nrule BR-0001 "docs/my prd.md" 00ff "It MUST \\"work\\"." numbered retired\r\n'
        'rule FR-1 b.md 11aa Works shared\r\nack stale FR-1 22bb "still true"\r\n'
    )
    assert read_lock(text.encode("utf-8-sig")) == Lock(
        (
            Pin("BR-0001", "docs/my prd.md", "00ff", 'It MUST "work".', numbered=True, retired=True),
            Pin("FR-1", "b.md", "11aa", "Works", shared=True),
        ),
        (Acknowledgement("22bb", "stale", "FR-1", "still true"),),
    )


@given(st.text(), st.text(), st.text())
def test_any_text_stays_on_its_line_of_the_lock(path, text, why):
    lock = Lock((Pin("A-1", path, "00", text),), (Acknowledgement("11", "stale", path, why),))
    assert format_lock(lock).count("\n") == 4
    assert read_lock(format_lock(lock).encode()) == lock


def test_a_rule_that_was_removed_without_a_sync_lends_no_id(library):
    library.commit({"docs/prd.md": (REMINDER, "")})
    library.stage({"docs/prd.md": (RENEWAL, f"{RENEWAL}\n\n{REMINDER.replace('a reminder', 'an invoice')}")})
    assert found(library.check("--staged"), "uncovered") == ["uncovered BR-0003"]


def test_an_id_that_only_the_base_keeps_in_place_is_unpinned(library):
    library.commit({"docs/prd.md": ("a reminder within 3 days", "a letter within 3 weeks")})
    assert found(library.check()) == []
    library.stage({"docs/prd.md": ("the due date", "the last renewal")})
    assert "unpinned-id BR-0002" in library.check("--staged").found


def test_a_sentence_that_gets_an_authors_id_keeps_its_tests(library):
    library.stage({"docs/prd.md": (REMINDER, f"- **MAIL-2** {REMINDER}")})
    assert found(library.check("--staged")) == []
    library.run("sync")
    assert found(library.commit().check()) == []


def test_a_letter_stays_with_its_obligation(repo):
    def letters(*duties):
        repo.write({"prd.md": f"- **CD-1** The bank MUST {' and MUST '.join(duties)}.\n"}).run("sync")
        rules = repo.commit().run("rules", "--format", "json").json["rules"]
        return [rule["id"] for rule in rules]

    freeze, notify, log = "freeze the card", "notify the holder", "log the attempt"
    assert letters(freeze, notify) == ["CD-1a", "CD-1b"]
    assert letters(notify, freeze) == ["CD-1b", "CD-1a"]
    assert letters(log, "notify the owner", freeze, notify) == ["CD-1c", "CD-1d", "CD-1a", "CD-1b"]
    assert letters(notify) == ["CD-1b"]
    assert letters("notify the holder by post") == ["CD-1b"]
    assert letters("notify the holder by post", "ring a bell") == ["CD-1b", "CD-1e"]


def test_a_deleted_lock_comes_back_with_its_retired_ids(library):
    library.write({"docs/prd.md": (REMINDER, "")}).run("sync")
    before = library.commit().read("ruleward.lock")
    library.write({"ruleward.lock": None}).run("sync")
    assert library.read("ruleward.lock") == before


def test_a_repair_leaves_other_parts_alone(collided):
    part = {"p/ruleward.yaml": "", "p/prd.md": f"- **BR-0003** {FINE}", "p/test_a.py": citing("BR-0003")}
    collided.commit(part).git("checkout", "-q", "main")
    collided.git("merge", "--squash", "other", check=False)
    collided.run("sync")
    assert collided.read("p/test_a.py") == citing("BR-0003")
    assert citing("BR-0004", "test_other_br_0004") in collided.read("test_new.py")


def test_the_sync_hook_fails_until_the_lock_is_staged(library):
    library.stage({"b-prd.md": FINE})
    assert [library.run("hook", "--sync").code for _ in range(2)] == [1, 1]
    assert library.stage().run("hook", "--sync").code == 0
