"""The two ways in which a contestant can fail to answer."""


class ItemError(Exception):
    """This item cannot be answered, and the next one may be."""


class UnavailableError(Exception):
    """No item can be answered for now, so the run stops and can be resumed."""
