"""The errors for a fault of the machine. Bad input raises `podium.InputError`."""


class HostError(RuntimeError):
    """This machine cannot play a system. The entry is not at fault, and the run can be resumed."""

    public_cause = "its machine could not run the entry"
    """What a site tells the team. The message itself may hold a path, an address or a question."""


class SandboxError(HostError):
    public_cause = "its sandbox did not start"


class ServedModelError(HostError):
    public_cause = "a model that it serves was down, or refused the calls"
