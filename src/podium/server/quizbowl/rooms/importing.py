"""Importing records: what a file would change, worked out in full before any of it is done."""

import hashlib
import secrets
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

from podium.files import Problems, quote
from podium.quizbowl.adjudications import TOSSUP, folded
from podium.server.accounts.models import Team
from podium.server.competitions.models import Phase
from podium.server.quizbowl.rooms import entries, opening, records, store
from podium.server.quizbowl.rooms.awards import PartJudge
from podium.server.quizbowl.rooms.entries import KINDS, Entry
from podium.server.quizbowl.rooms.match import Match
from podium.server.quizbowl.rooms.models import Consultation, Room, TeamBuzz, TeamTotal, record_id
from podium.server.quizbowl.rooms.records_csv import WORDS, FileEntry
from podium.server.web.refusals import Refusal

_Ruled = tuple[Room, str, int, str]
"""A room, a question, a part, and the words or the buzz's id that a verdict is on."""


class Import:
    """A file's records, each paired with the stored one that it is. Use it in one transaction.

    A record is known by its id. One with no id is known by its room, team and question.
    """

    def __init__(self, found: Sequence[FileEntry], phase: Phase) -> None:
        self._phase, self._known = phase, opening.named_rooms(phase)
        self._rooms = {room.pk: room for room in self._known.values()}
        self._stored = list(entries.stored(phase.rooms.filter(practice=False)))
        self._by_id = {each.record.uid: each for each in self._stored if each.record.uid}
        self._renamed: list[Room] = []
        self._verdicts: dict[_Ruled, bool | None] = {}
        self._old: dict[FileEntry, Entry | None] = {}
        self._pair(found)
        self.ignored = list(self._ignored_cells())
        self._settle_verdicts()
        self.changed = [new for new in found if not _same(new.entry, self._old[new])]
        named, paired = {new.entry.record.room.pk for new in found}, set(self._old.values())
        self.missing = [e for e in self._stored if e.record.room_id in named and e not in paired]
        """The records of the file's rooms that it lacks, such as those played since its export."""
        self.overruled = list(self._overruled())

    @property
    def asks(self) -> dict[str, list[str]]:
        """What an organiser must be shown before it is done."""
        missing = [f"{self._rooms[each.record.room_id].name}: {each}" for each in self.missing]
        return {"missing": missing, "overruled": self.overruled, "ignored": self.ignored}

    @property
    def digest(self) -> str:
        return hashlib.sha256(repr(self.asks).encode()).hexdigest()

    def check(self, *, replace: bool) -> None:
        touched = [new.entry.record.room for new in self.changed] + self._renamed
        touched += [self._rooms[e.record.room_id] for new in self.changed if (e := self._old[new])]
        held = {each.record.room_id for each in self._stored}
        changing = {id(room): room for room in touched}
        named = {id(room := new.entry.record.room): room for new in self._old}
        with Problems() as problems:
            for room in (changing | named).values():
                if room.withdrawn:
                    problems.add(f"the room {quote(room.name)} is withdrawn; restore it first")
                elif not replace and room.pk in held and id(room) in changing:
                    problems.add(f"the room {quote(room.name)} already has records; tick Replace")

    def apply(self, *, delete_missing: bool) -> str:
        """Store it, and say what was done."""
        if not delete_missing:
            self._check_kept()
        # A move locks its room and then its records, and so must this.
        ruled = Room.objects.filter(pk__in={room.pk for room, *_ in self._verdicts})
        list(ruled.select_for_update(no_key=True).values_list("pk"))
        replaced = [old for new in self.changed if (old := self._old[new])]
        deleted = self.missing if delete_missing else []
        for model in KINDS:
            doomed = [e.record.pk for e in (*replaced, *deleted) if type(e.record) is model]
            for start in range(0, len(doomed), 500):
                model.objects.filter(pk__in=doomed[start : start + 500]).delete()
        for room in self._renamed:
            room.save(update_fields=["name"])
        self._store()
        for (room, qid, part, target), correct in self._verdicts.items():
            with suppress(Refusal):  # The scoresheet lacks an answer that the file has added.
                store.move(room.code, partial(_overrule, room, (qid, part), target, correct))
        counts = {
            "new": len(self.changed) - len(replaced),
            "changed": len(replaced),
            "as they were": len(self._old) - len(self.changed),
            "deleted": len(deleted),
        }
        done = ", ".join(f"{count:,} {what}" for what, count in counts.items() if count)
        renamed = (f" The room is now named {room.name}." for room in self._renamed)
        return f"Records imported: {done}.{''.join(renamed)}"

    def _pair(self, found: Sequence[FileEntry]) -> None:
        by_name = defaultdict(list)
        for each in found:
            by_name[Team.fold(each.room)].append(each)
        by_key = {(each.record.room_id, each.key): each for each in self._stored}
        by_likeness = defaultdict(list)
        for old in self._stored:
            if old.kind == "bonus" and not self._rooms[old.record.room_id].withdrawn:
                by_likeness[old.likeness].append(old.record.room_id)
        # A room that the file gives by its own name is no other room's copy.
        named = {self._known[name].pk for name in by_name if name in self._known}
        ids = {each.entry.record.uid for each in found} - {""}
        for name, own in by_name.items():
            room = self._known.get(name) or self._room_for(own, named, by_likeness)
            for each in own:
                (record := each.entry.record).room = room
                there = by_key.get((room.pk, each.entry.key))
                free = there if there and there.record.uid not in ids else None
                same = self._by_id.get(record.uid)
                if same and same.kind != each.entry.kind:
                    raise Refusal(f"line {each.line}: that `record` is a {same.kind} row's")
                self._old[each] = same or free

    def _room_for(
        self, own: Sequence[FileEntry], named: set[int], by_likeness: dict[Any, list[int]]
    ) -> Room:
        """For a name that no room has: the room that these records came from, or a new one."""
        name, ids = own[0].room, (each.entry.record.uid for each in own)
        sources = {self._by_id[uid].record.room_id for uid in ids if uid in self._by_id}
        if unnamed := [e for e in own if not e.entry.record.uid and e.entry.kind == "bonus"]:
            copies = Counter(pk for e in unnamed for pk in by_likeness.get(e.entry.likeness, ()))
            for pk, count in copies.most_common():
                if pk in named or sources or 2 * count <= len(unnamed):
                    continue
                if not own[0].exported:
                    raise Refusal(
                        f"most rows of {quote(name)} repeat the room {quote(self._rooms[pk].name)};"
                        " use that name or, if this is other play, give each a `record` of its own"
                    )
                sources = {pk}
        if len(sources) != 1 or sources & named:
            edition = self._phase.edition
            return Room(
                phase=self._phase, edition=edition, name=name, practice=False, by_organiser=True
            )
        named |= sources
        self._renamed.append(room := self._rooms[sources.pop()])
        room.name = name
        return room

    def _ignored_cells(self) -> Iterator[str]:
        """The cells that the site works out for itself, where the file has something else."""
        judge = PartJudge(self._phase)
        for new, old in self._old.items():
            record = new.entry.record
            now, then = (judge.answers(e) if e and new.judged else {} for e in (new.entry, old))
            for line, answer, slot, correct in new.judged:
                if all(each[slot].correct != correct for each in (now, then) if slot in each):
                    yield (
                        f"Line {line}: `{answer}_judged` says {WORDS[correct]}, but that column is "
                        f"not imported. To {WORDS[correct]} “{now[slot].guess}”, put "
                        f"{WORDS[correct]} in `{answer}_verdict`."
                    )
            match record, old and old.record:
                case TeamTotal() as total, TeamTotal(points=points) if record.room.opener:
                    if total.points != points:
                        total.points = points
                        yield (
                            f"Line {new.line}: `points` is not imported for a match that was played"
                            " here. Correct a `verdict` or the scoresheet, and the total follows."
                        )

    def _settle_verdicts(self) -> None:
        """In a room that was played here, a verdict goes on the scoresheet too.

        There a ruling is on the words, so one cell's holds for every row that has them.
        """
        cells = defaultdict(list)
        for new, old in self._old.items():
            record, was = new.entry.record, old and old.record
            if not record.room.opener:
                continue
            if isinstance(record, TeamBuzz) and isinstance(was, TeamBuzz):
                if record.correct != was.correct:
                    self._verdicts[record.room, record.qid, TOSSUP, was.uid] = record.correct
            elif isinstance(record, Consultation):
                before = {folded(e.guess): e.ruled for e in old.answers.values()} if old else {}
                for each in new.entry.answers.values():
                    key = record.room, record.qid, record.part, (words := folded(each.guess))
                    cells[key].append((each, before.get(words)))
        for key, own in cells.items():
            if key[-1] and any(each.ruled != before for each, before in own):
                ranked = max(own, key=lambda c: (c[0].ruled is not None, c[0].ruled != c[1]))
                self._verdicts[key] = ruled = ranked[0].ruled
                for each, _ in own:
                    setattr(each.owner, each.attribute, ruled)

    def _overruled(self) -> Iterator[str]:
        """A moderator may have given these verdicts since the file was exported."""
        for new in self.changed:
            if (old := self._old[new]) is None:
                continue
            now, record = new.entry.answers, new.entry.record
            changes = {
                (each.guess, each.ruled, now[slot].ruled if slot in now else None)
                for slot, each in old.answers.items()
            }
            if isinstance(record, TeamBuzz) and isinstance(old.record, TeamBuzz):
                changes = {(old.record.guess, old.record.correct, record.correct)}
            for guess, before, after in sorted(changes, key=str):
                if before is not None and before != after:
                    to = "the site's own verdict" if after is None else WORDS[after]
                    yield f"Line {new.line}: “{guess}” goes from {WORDS[before]} to {to}."

    def _check_kept(self) -> None:
        kept = {(each.record.room_id, each.key): each for each in self.missing}
        for new in self.changed:
            if clash := kept.get((new.entry.record.room.pk, new.entry.key)):
                raise Refusal(f"line {new.line} cannot be kept beside {clash}")

    def _store(self) -> None:
        by_model: defaultdict[Any, list[Any]] = defaultdict(list)
        for new in self.changed:
            record, old = new.entry.record, self._old[new]
            if record.room.pk is None:
                record.room.save()
            record.room_id = record.room.pk
            if old:
                record.pk, record.uid = old.record.pk, old.record.uid
            record.uid = record.uid or record_id(record.room, secrets.token_hex())
            by_model[type(record)].append((record, new.entry.suggestions))
        for model, own in by_model.items():
            if model is Consultation:
                records.add(own)
            else:
                model.objects.bulk_create([record for record, _ in own], 500)


def _same(new: Entry, old: Entry | None) -> bool:
    return old is not None and (new.record.room.pk, new.rows()) == (old.record.room_id, old.rows())


def _overrule(
    room: Room, ref: tuple[str, int], target: str, correct: bool | None, match: Match
) -> None:
    """A buzz is given by its record's id, since the file may have renamed its team."""
    sides = {records.buzz_id(room, ref[0], team): side for side, team in match.state.teams.items()}
    for question in match.questions:
        if question.ref[1:] == ref:
            match.overrule(question.index, sides.get(target, target), correct)
