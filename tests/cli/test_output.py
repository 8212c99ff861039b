from podium.cli.output import running_warnings


def test_a_long_job_shows_a_new_warning_at_once_and_counts_its_copies(capsys):
    with running_warnings() as warn:
        for number in range(1_000):
            warn(f"item 'i{number}' is lost: clips/{number}.wav: is not audio")
        assert capsys.readouterr().err == "warning: item 'i0' is lost: clips/0.wav: is not audio\n"
    [rest] = capsys.readouterr().err.splitlines()
    assert rest.endswith("(999 like this)")
