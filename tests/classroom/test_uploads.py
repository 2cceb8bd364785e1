"""From a platform's download and export, through grading, and back into that platform."""

import csv
import html

import pytest
from markupsafe import escape

from tests.classroom.platforms import Canvas, Moodle, Person, pages_in
from tests.classroom.school import SOLUTIONS, Homework, save, table


@pytest.fixture
def homework(tmp_path, capsys):
    return Homework(tmp_path, capsys)


def people(**third):
    return [
        Person("Žofie", "Dvořáková", 11),
        Person("İrem", "Yılmaz_Öz", 12),
        Person("Ann", "Lee", 13, **third),
        Person("Ann", "Lee", 14, status="No submission"),
    ]


def marked(homework, site, marks=(1.5, 2, 1)):
    for person, mark in zip(site.people, marks, strict=False):
        if mark is not None:
            homework.hand_in(site.file_name(person), f"Number {person.id} deserves {mark}")
    assert homework.grade() == 0
    homework.mark_as_asked()
    return site


def upload(homework, site, *flags, export=None, source="in"):
    assert homework.grade(*flags, export=export or site.export(), source=source) == 0, homework.said
    return site.take_grades(homework.out / f"{type(site).__name__.lower()}-upload.csv")


def grades(site):
    return [person.grade for person in site.people]


def authors(site):
    """Whose answer is in the feedback that each person got."""
    return [[int(page.split("Number ")[1][:2]) for page in p.feedback] for p in site.people]


@pytest.mark.parametrize(
    ("platform", "options"),
    [
        (Moodle, {}),
        (Moodle, {"language": "cs", "folders": False}),
        (Moodle, {"blind": True}),
        (Moodle, {"blind": True, "language": "cs"}),
        (Moodle, {"overrides": True, "markers": True}),
        (Moodle, {"overrides": True, "language": "cs"}),
        (Moodle, {"overrides": True, "markers": True, "blind": True, "language": "cs"}),
        (Canvas, {}),
    ],
)
def test_grades_and_feedback_reach_their_students(homework, platform, options):
    site = marked(homework, platform(people(), maximum=10, **options))
    assert sorted(upload(homework, site)) == [11, 12, 13]
    site.take_feedback(homework.out / "feedback.zip")
    assert grades(site) == ["7.5", "10", "5", ""] and authors(site) == [[11], [12], [13], []]
    assert homework.told["scaled"] == {"points": 2, "most": "10"} and "remark" not in homework.told
    assert homework.listed("absent") == ["14"]
    assert upload(homework, site) == [] and "no-upload" in homework.told


@pytest.mark.parametrize("platform", [Moodle, Canvas])
def test_a_student_who_handed_nothing_in_has_a_row_and_no_grade(homework, platform):
    site = marked(homework, platform(people()))
    assert 14 not in upload(homework, site)
    for _ in range(2):  # the second time, with no gradebook
        assert homework.column("notes")["14"] == "Nothing handed in."
        assert "Ann (14)" in homework.page("class.html").replace("Ann Lee", "Ann")
        assert len(pages_in(homework.out / "feedback.zip")) == 3
        assert homework.grade() == 0 and "old-upload" in homework.told
    homework.decide(",14,adjust,-1,Late")
    assert 14 not in upload(homework, site)
    homework.decide(",14,adjust,0,No work")
    assert upload(homework, site) == [14] and site.people[3].grade == "0"


@pytest.mark.parametrize("language", ["en", "cs"])
def test_decisions_go_into_moodles_comments_and_can_be_taken_back(homework, language):
    site = marked(homework, Moodle(people(comment="See me."), language=language))
    homework.decide(",13,adjust,-0.5,1 < 2 days late", ",14,why-rings,2,On paper", ",12,adjust,1,")
    upload(homework, site)
    assert grades(site) == ["75", "100", "25", "100"]
    assert site.people[2].comment == "See me. adjust -0.5: 1 &lt; 2 days late"
    assert site.people[3].comment == "why-rings (2 of 2): On paper"

    homework.decide(",14,why-rings,2,On paper", ",12,adjust,1,")
    if language != "en":
        assert upload(homework, site) == [13] and site.people[2].grade == "25"
        assert homework.listed("dates-not-in-english") == ["13"]
        site.speak("en")
    assert upload(homework, site) == [13] and "dates-not-in-english" not in homework.told
    assert (site.people[2].grade, site.people[2].comment) == ("50", "See me.")


def test_an_old_worksheet_overwrites_no_newer_grade(homework):
    site = marked(homework, Moodle(people()))
    old = site.export()
    upload(homework, site)
    site.people[0].grade = "99"
    homework.decide(",11,adjust,-1,", ",12,adjust,-1,")
    upload(homework, site, export=old)
    assert grades(site) == ["99", "100", "50", ""] and "fresh-export" in homework.told
    assert upload(homework, site) == [12] and grades(site) == ["99", "50", "50", ""]


@pytest.mark.parametrize(
    ("platform", "held"),
    [
        (Moodle, {"grade": "0", "comment": "Plagiarism"}),
        (Moodle, {"grade": "0", "late": True}),
        (Canvas, {"grade": "EX", "late": True}),
        (Canvas, {"grade": "0"}),
    ],
)
def test_a_grade_that_a_person_set_is_kept_and_listed(homework, platform, held):
    site = marked(homework, platform(people(**held)))
    assert 13 not in upload(homework, site) and homework.listed("set-by-a-person") == ["13"]
    assert held.get("comment", "") in homework.said
    site.people[0].grade = "74"
    homework.decide(",11,adjust,-1,", ",12,adjust,-1,")
    assert upload(homework, site) == [12] and grades(site) == ["74", "50", held["grade"], ""]
    upload(homework, site, "--replace-grades")
    assert grades(site) == ["25", "50", "50", ""] and homework.listed("replaced") == ["11", "13"]


def test_what_canvass_late_policy_did_is_not_taken_for_a_persons_grade(homework):
    site = marked(homework, Canvas(people(late=True, grade="0"), deduction=10))
    for _ in range(2):  # the first file is not uploaded
        assert homework.grade(export=site.export()) == 0
    assert 13 in upload(homework, site) and homework.listed("over-the-policy") == ["13"]
    last_line = homework.said.splitlines()[-1]
    assert list(homework.told)[-1] == "over-the-policy"
    assert escape(last_line) in homework.page("class.html")
    assert site.people[2].grade == "40"
    assert upload(homework, site) == [] and homework.listed("lowered") == ["13"]
    for adjustment, grade in [(0.5, "65"), (0.3, "55")]:  # the second is 65 before the deduction
        homework.decide(f",13,adjust,{adjustment},")
        assert upload(homework, site) == [13] and site.people[2].grade == grade
    site.people[2].grade = "0"
    assert upload(homework, site) == [] and homework.listed("set-by-a-person") == ["13"]


def test_a_grade_that_moodle_shows_rounded_is_still_ours(homework):
    site = marked(homework, Moodle(people(), maximum=10, decimals=0))
    upload(homework, site)
    assert b",8,10," in site.export()
    assert upload(homework, site) == [] and "set-by-a-person" not in homework.told
    for mark, grade in [("1.6", "8"), ("2", "10")]:
        save(homework.sheet, [row | {"mark": mark} for row in table(homework.sheet)])
        assert 11 in upload(homework, site) and site.people[0].grade == grade


@pytest.mark.parametrize("options", [{}, {"language": "cs"}, {"language": "cs", "markers": True}])
def test_a_locked_row_is_listed_and_left_out(homework, options):
    site = marked(homework, Moodle(people(locked=True), **options))
    assert sorted(upload(homework, site)) == [11, 12] and homework.listed("locked") == ["13"]


@pytest.mark.parametrize("platform", [Moodle, Canvas])
def test_nothing_in_an_upload_is_a_formula(homework, platform):
    site = marked(homework, platform(people(text="=3+3", comment="- see me")))
    site.people[2].first = site.people[2].last = "=Ann"
    assert 13 in upload(homework, site)
    (path,) = homework.out.glob("*-upload.csv")
    cells = [cell for row in csv.reader(path.read_text("utf-8").splitlines()) for cell in row]
    assert not [cell for cell in cells if cell[1:] and cell[0] in "=+-@"]
    assert html.unescape(site.people[2].comment) == "- see me"


def test_ids_that_were_saved_as_decimals_are_read(homework):
    site = marked(homework, Canvas(people()))
    save(homework.sheet, [row | {"id": row["id"] + ".0"} for row in table(homework.sheet)])
    homework.decide(",12.0,adjust,-1,")
    export = site.export()
    for person in site.people:
        export = export.replace(b",%d," % person.id, b",%d.0," % person.id)
    upload(homework, site, export=export)
    assert grades(site) == ["75", "50", "50", ""]


def test_grading_one_latecomer_leaves_the_others_grades_alone(homework):
    site = marked(homework, Moodle(people()))
    upload(homework, site)
    homework.hand_in(f"../late/{site.file_name(site.people[3])}", None)
    assert upload(homework, site, source="late") == [14]
    assert upload(homework, site, source="late") == [] and "absent" not in homework.told
    assert grades(site) == ["75", "100", "50", "0"]


@pytest.mark.slow
def test_work_with_no_grade_yet_stays_out_until_the_teacher_decides(tmp_path, capsys):
    homework = Homework(tmp_path, capsys, "moves", "why-rings")
    site = Moodle(people())
    doubted, unmarked, unreadable = map(site.file_name, site.people[:3])
    homework.hand_in(doubted, {"moves": "import absent\ndef moves(n, row, col): return absent.f()"})
    homework.hand_in(unmarked, {"moves": SOLUTIONS["moves"], "why-rings": "Because."})
    homework.hand_in(unreadable, None)
    (tmp_path / "in" / unreadable).write_bytes(b"%PDF-1.7")
    homework.decide(",11,moves,,A comment is no mark", ",13,adjust,-1,Late")
    assert upload(homework, site) == [] and homework.told["to-mark"]["count"] == 2
    held = [homework.listed(code) for code in ("flagged", "unmarked", "unreadable")]
    assert held == [["11"], ["12"], ["13"]] and "FLAGGED" in homework.column("notes")["11"]
    from_the_pdf = ",13,moves,1,From the PDF", ",13,why-rings,0,"
    homework.decide(",11,moves,0,", ",12,why-rings,1,", *from_the_pdf)
    upload(homework, site)
    assert grades(site) == ["0", "75", "25", ""]


@pytest.mark.parametrize("with_key", [True, False])
def test_a_mark_is_not_uploaded_for_an_answer_that_has_changed(homework, with_key):
    site = Moodle(people())
    homework.hand_in(name := site.file_name(site.people[0]), "This deserves 0.5")
    homework.grade()
    homework.mark_as_asked() if with_key else homework.decide(",11,why-rings,0.5,")
    homework.hand_in(name, "This deserves 2")
    for _ in range(2):
        assert upload(homework, site) == [] and homework.listed("flagged") == ["11"]
    *old, new = table(homework.sheet)
    save(homework.sheet, [*old, new | {"mark": "2"}])
    assert upload(homework, site) == [11] and site.people[0].grade == "100"


def teams():
    red, blue = ("Red_1", 13), ("Blue", 11)
    return [
        Person("Al", "One", 11, red),
        Person("Bo", "Two", 12, red),
        Person("Cy", "Blue", 13, blue),
        Person("Di", "Four", 14, blue),
        Person("Ed", "Five", 15, ("Green", 12), status="No submission"),
    ]


@pytest.mark.parametrize(
    "options", [{}, {"language": "cs"}, {"blind": True}, {"language": "cs", "overrides": True}]
)
def test_each_member_of_a_moodle_group_gets_its_grade(homework, options):
    site = marked(homework, Moodle(teams(), **options), marks=(2, None, 1))
    homework.decide(",14,adjust,-0.5,Did not take part", "Red 1,,adjust,-1,Late")
    upload(homework, site)
    site.take_feedback(homework.out / "feedback.zip")
    assert grades(site) == ["50", "50", "50", "25", ""]
    assert authors(site) == [[11], [11], [13], [13], []]
    totals = {"11": "1", "12": "1", "13": "1", "14": "0.5", "15": "0"}
    assert homework.column("total") == totals
    assert homework.grade() == 0 and homework.column("total") == totals
    assert "Did not take part" not in site.people[2].feedback[0]
    homework.decide(",13,adjust,-1,")
    assert homework.grade(export=site.export()) == 1 and "several-match" in homework.told


def test_a_groups_number_is_never_taken_for_a_participants(homework):
    marked(homework, Moodle(teams()), marks=(2, None, 1))
    alone = Moodle([Person(p.first, p.last, p.id) for p in teams()])
    assert homework.grade(export=alone.export()) == 1 and "nobody-matches" in homework.told


def test_a_changed_name_is_matched_by_id_unless_it_is_somebody_elses(homework):
    site = marked(homework, Moodle(people()))
    site.people[0].last = "Nová"
    assert 11 in upload(homework, site) and homework.told["remark"]["remark"].code == "name-differs"
    site.people[0].grade, site.people[3].first, site.people[3].last = "", "Žofie", "Dvořáková"
    assert upload(homework, site) == [] and homework.listed("not-found") == ["11"]


def test_a_canvas_group_is_graded_through_one_member(homework):
    site = marked(homework, Canvas(teams()), marks=(2, None, 1))
    assert upload(homework, site) == [13, 11]
    site.take_feedback(homework.out / "feedback.zip")
    assert grades(site) == ["100", "100", "50", "50", ""]
    assert authors(site) == [[11], [11], [13], [13], []]
    assert homework.told["remark"]["remark"].code == "group-work" and "absent" not in homework.told
    assert homework.listed("maybe-in-a-group") == ["12", "14", "15"]


def test_anonymous_canvas_work_gets_feedback_and_a_true_message(homework):
    site = marked(homework, Canvas(people(late=True), anonymous=True))
    assert homework.grade(export=site.export()) == 1 and "anonymous" in homework.told
    assert homework.grade() == 0 and homework.told["remark"]["student"].id == "anon_a0013"
    site.take_feedback(homework.out / "feedback.zip")
    assert authors(site) == [[11], [12], [13], []]


@pytest.mark.parametrize(
    ("language", "status"),
    [
        ("en", "Submitted for grading - 3 days 2 hours late"),
        ("en", "Draft (not submitted)"),
        ("cs", "Návrh (neodesláno)"),
        ("cs", "Submitted for grading - 2 hodin pozdě"),
    ],
)
@pytest.mark.parametrize("options", [{}, {"overrides": True}, {"overrides": True, "markers": True}])
def test_an_unusual_status_is_noted(homework, language, status, options):
    site = marked(homework, Moodle(people(status=status), language=language, **options))
    upload(homework, site)
    noted = {id: notes for id, notes in homework.column("notes").items() if "status" in notes}
    assert list(noted) == ["13"] and status in noted["13"]


def test_work_that_came_by_email_is_matched_by_a_name_that_nobody_shares(homework):
    site = Moodle(people())
    for name in ("dvořáková_žofie", "Ann Lee", "stranger"):
        homework.hand_in(f"{name}.ipynb", None)
    assert upload(homework, site) == [11]
    assert homework.listed("not-found") == ["Ann Lee", "stranger"]
    assert list(pages_in(homework.out / "feedback.zip")) == [
        "dvořáková žofie_11_assignsubmission_file_feedback.html"
    ]
    assert homework.told["not-in-zip"]["pages"] == [
        "feedback/Ann-Lee.html",
        "feedback/stranger.html",
    ]


def test_an_export_that_does_not_fit_is_refused(homework):
    site = marked(homework, Canvas(people()))
    export = site.export().decode()
    swapped = export.replace(",11,", ",x,").replace(",12,", ",11,").replace(",13,", ",y,")
    for text, code in {
        export.replace("HW 1", "Essay"): "unclear-column",
        export.replace("Points Possible", ""): "no-maximum",
        export.replace(",1", ",2"): "nobody-matches",
        swapped: "nobody-matches",
        "name,grade\nAnn,1\n": "no-gradebook",
        "Identifier,Full name,Grade,Scale\nParticipant 11,A,,Good\n": "no-maximum",
    }.items():
        text = text.replace(",x,", ",12,")
        assert homework.grade(export=text.encode()) == 1 and list(homework.told) == [code]
    assert not list(homework.out.glob("*-upload.csv"))
    assert homework.grade("--column", "quiz", "--replace-grades", export=site.export()) == 0
    assert table(homework.out / "canvas-upload.csv")[1]["Quiz (70)"] == "3.75"


def test_the_maximum_is_found_below_an_empty_cell(homework):
    site = marked(homework, Moodle(people()))
    upload(homework, site, export=site.export().replace(b"100.00", b"", 1))
    assert grades(site) == ["75", "100", "50", ""]
