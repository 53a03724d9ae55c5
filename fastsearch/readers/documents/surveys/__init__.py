"""What calamine does not tell of a workbook, found in a pass over each format's own records.

It gives an error cell and an unsaved formula as empty, and lays a sheet out in full, so that two far-apart cells
could take all the memory.
"""

from __future__ import annotations

import struct

from fastsearch.readers.documents.surveys.binary import survey_xls, survey_xlsb
from fastsearch.readers.documents.surveys.markup import survey_ods, survey_xlsx
from fastsearch.readers.documents.surveys.survey import SheetSurvey, Survey
from fastsearch.readers.files.members import is_zip
from fastsearch.readers.files.office import OfficeFile
from fastsearch.readers.reading import Reading
from fastsearch.support import limits
from fastsearch.support.errors import InputError


def surveys_of(data: bytes, reading: Reading) -> list[SheetSurvey]:
    """One for each sheet, in order. Raises InputError for a workbook that must not be loaded."""
    survey = Survey(reading)
    try:
        if not is_zip(data):
            survey_xls(data, survey)
            return survey.sheets
        office = OfficeFile(data, reading, limits.HELD_BYTES)
        if sum(info.file_size for info in office.parts.values()) > limits.HELD_BYTES:
            raise reading.error(f"the workbook expands past the limit of {limits.HELD_BYTES >> 20} MB")
        if "content.xml" in office.parts:
            survey_ods(office, survey)
        else:
            (survey_xlsb if "xl/workbook.bin" in office.parts else survey_xlsx)(office, survey)
    except InputError:
        raise
    except (OSError, ValueError, LookupError, OverflowError, RecursionError, struct.error) as error:
        raise reading.error(f"the workbook is damaged ({error})") from error
    return survey.sheets
