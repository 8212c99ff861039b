"""The error for a fault of the machine. Bad input raises `podium.InputError`."""


class HostError(RuntimeError):
    """This machine cannot play a system. The entry is not at fault, and the run can be resumed."""
