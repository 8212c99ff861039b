"""Reading and writing the files that people bring, within stated limits. Internal."""

from podium.files.problems import InputError, Problem, Problems, quote, some
from podium.files.records import Many, Record, Row, Text, read_records
from podium.files.settings import read_settings
from podium.files.tables import read_table, write_table

__all__ = [
    "InputError",
    "Many",
    "Problem",
    "Problems",
    "Record",
    "Row",
    "Text",
    "quote",
    "read_records",
    "read_settings",
    "read_table",
    "some",
    "write_table",
]
