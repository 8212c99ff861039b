import re
import tomllib

from podium.server import settings as site_settings
from podium.server.competitions import registry
from podium.server.competitions.kinds import kind_named
from tests.conftest import ROOT


def test_the_presets_carry_the_published_rules_to_any_date(podium, tmp_path):
    def phases(preset, *options):
        file = tmp_path / f"{preset}{len(options)}.toml"
        assert podium("competition", "new", preset, file, *options).status == 0
        table = tomllib.loads(file.read_text())
        definition = kind_named(table["kind"]).file_type.model_validate(table)
        assert definition.scoring == type(definition.scoring)()
        return [
            (f"{p.opens:%F %T}", f"{p.closes:%F %T}", p.per_day, p.total) for p in definition.phases
        ]

    assert phases("audio-reasoning-2026") == [
        ("2026-01-01 00:00:00", "2026-01-29 23:59:59", 2, None),
        ("2026-01-30 00:00:00", "2026-02-01 23:59:59", None, 3),
    ]
    assert phases("audio-reasoning-2026", "--start", "2027-03-01")[1][0] == "2027-03-30 00:00:00"
    assert phases("qanta-2026")[1][3] == 3


def test_every_setting_is_in_the_guide():
    guide = "".join(page.read_text() for page in (ROOT / "docs").rglob("*.md"))
    names = set(re.findall(r'"(PODIUM_\w+)"', (ROOT / site_settings.__file__).read_text()))
    for kind in map(kind_named, registry.packages()):
        schema = kind.file_type.model_json_schema()
        tables = [
            schema,
            *(t for name, t in schema["$defs"].items() if "Phase" in name or "Track" in name),
        ]
        names |= {name for table in tables for name in table["properties"]}
    assert [name for name in sorted(names) if not re.search(rf"`\[*{name}\]*`", guide)] == []
