"""Which column of a roster holds what."""

from collections.abc import Mapping
from dataclasses import dataclass

from memcourse.classroom.lms.names import squash
from memcourse.classroom.lms.tables import Line, Table
from memcourse.classroom.lms.worksheet import find_worksheet

# Headings without case, accents, spaces or punctuation. Of two in one file, the one listed first wins.
_HEADINGS = {
    "id": "studentid studentidnumber studentnumber studentno studentnr studentnum idnumber idno sid "
    "matriculationnumber matricno matricnumber matrikelnummer matrikelnr idnummer rollno rollnumber "
    "registrationnumber regno matricula matricola matricule numerodidentification numeroetudiant numerodeid "
    "studentnummer emplid id userid identifier",
    "username": "username login loginid netid user benutzername anmeldename nomdutilisateur nombredeusuario usuario "
    "identifiant gebruikersnaam",
    "first_name": "firstname firstnames givenname givennames forename forenames first studentfirstname fname vorname "
    "prenom nombre nombres nome voornaam",
    "last_name": "lastname surname familyname last studentlastname lname nachname familienname nomdefamille apellidos "
    "apellido cognome sobrenome achternaam",
    "name": "fullname studentname name student sortablename displayname lastnamefirstname lastfirst firstnamelastname "
    "firstnamesurname vollstandigername nomcomplet nom nombrecompleto nomecompleto naam",
    "email": "email emailaddress studentemail mail emailadresse mailadresse courriel adressedecourriel adresseemail "
    "correo correoelectronico direcciondecorreo indirizzoemail enderecodeemail emailadres",
    "canvas_id": "canvasid canvasuserid",
    "sis_user_id": "sisuserid sisid",
    "sis_login_id": "sisloginid",
    "section": "section sections",
    "lms_user_id": "lmsuserid",
    "role": "role roles",
}
_FIELDS = {word: (field, rank) for field, words in _HEADINGS.items() for rank, word in enumerate(words.split())}
_IDENTIFYING = {
    "id",
    "username",
    "first_name",
    "last_name",
    "name",
    "email",
    "canvas_id",
    "sis_user_id",
    "sis_login_id",
}
_HEADER_WITHIN = 30


@dataclass(frozen=True)
class Columns:
    table: Table
    header: Line
    fields: Mapping[str, int]
    id_from: tuple[str, ...]  # the fields that can give a student's id, best first
    repeated: tuple[tuple[int, int], ...] = ()  # pairs of columns under one heading

    @property
    def weight(self) -> int:
        return len(_IDENTIFYING & self.fields.keys())


def find_columns(table: Table) -> Columns | None:
    """The likeliest header among the first rows. A title such as `Name: Biology` names fewer columns than it."""
    best = max(
        (_from_header(table, line) for line in table.lines[:_HEADER_WITHIN]), key=lambda c: c.weight, default=None
    )
    sheet = find_worksheet(table)
    found = sheet and _from_header(table, sheet.header)
    if (
        not sheet
        or not found
        or (sheet.identifier in found.fields.values() and _is_code(sheet.lines[0].cell(sheet.identifier)))
    ):
        return best if best and best.weight else None
    fields = {field: column for field, column in found.fields.items() if column != sheet.identifier}
    positions = {"moodle_id": sheet.identifier, "name": sheet.name, "email": sheet.email}
    fields |= {field: column for field, column in positions.items() if column is not None}
    return Columns(table, sheet.header, fields, found.id_from)


def _is_code(cell: str) -> bool:
    """Whether this is an id such as `ab123` in a list of marks, rather than `Participant 123` in some language."""
    return cell.isascii() and not any(char in cell.strip() for char in " /")


def _from_header(table: Table, header: Line) -> Columns:
    headings = [squash(cell[:100].rstrip().removesuffix("(s)")) for cell in header.cells[:1000]]
    known = sorted((*_FIELDS[heading], column) for column, heading in enumerate(headings) if heading in _FIELDS)
    fields: dict[str, int] = {}
    repeated = []
    for field, _, column in known:
        if field in fields and headings[fields[field]] == headings[column]:
            repeated.append((fields[field], column))
        fields.setdefault(field, column)
    if "name" in fields and ("first_name" in fields) != ("last_name" in fields):
        # `Name, Vorname`, `Nom, Prénom` and `Name, Surname`: the plain word is the other half.
        fields["last_name" if "first_name" in fields else "first_name"] = fields.pop("name")
    id_from: tuple[str, ...] = ("id", "username", "sis_login_id", "sis_user_id", "canvas_id")
    if "id" in headings and (
        fields.keys() & {"sis_login_id", "sis_user_id"} or headings[:3] == ["student", "id", "section"]
    ):
        fields["canvas_id"] = headings.index("id")
        if fields["id"] == fields["canvas_id"]:
            del fields["id"]
    elif "lastaccess" in headings or "availability" in headings:
        id_from = ("username", "id")  # Blackboard names files by username, and often leaves Student ID empty
    return Columns(table, header, fields, id_from, tuple(repeated))
