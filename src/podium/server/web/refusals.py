"""Saying no, in the same words on a page, in the API and on the command line."""

from podium.files import InputError, Problem

NO_ROOM = (
    "the site's disk is too full, so nothing was saved and no quota was used. "
    "Tell the organiser, and try again later"
)


class Refusal(InputError):
    """A request that is well formed and that the rules, or the state of things, do not allow."""

    def __init__(self, *problems: Problem | str, status: int = 409) -> None:
        super().__init__(*problems)
        self.status = status


def status_of(error: InputError) -> int:
    return error.status if isinstance(error, Refusal) else 422
