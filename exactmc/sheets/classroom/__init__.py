"""Marking a class: responses in; a gradebook, feedback and a review list out."""

from pathlib import Path

from exactmc.sheets.classroom.marker import Marker, Progress
from exactmc.sheets.classroom.responses import read_responses
from exactmc.sheets.classroom.results import MarkedClass
from exactmc.sheets.reading import read_sheet


def mark(
    sheet_path: str | Path, responses_path: str | Path, *, hint: bool = False, progress: Progress | None = None
) -> MarkedClass:
    """Mark every response in a CSV, TSV or xlsx file against the sheet.

    With `hint`, feedback does not give answers away. `progress` is told how many students are done, and of how many.
    """
    sheet = read_sheet(sheet_path)
    marker = Marker(sheet, hint)
    submissions, notes = read_responses(Path(responses_path), sheet.tasks)
    students = []
    for submission in submissions:
        students.append(marker.mark(submission))
        if progress:
            progress(len(students), len(submissions))
    title = str((sheet.keys or sheet.problems[0].keys).get("title", ""))
    return MarkedClass(title, marker.worth, students, notes, [*sheet.inputs, Path(responses_path)])
