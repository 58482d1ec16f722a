"""The quick menu's pages, and moving about in them. The game is paused while it is open."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from terzetto.controls.router import Step
from terzetto.emulation.disc_commands import name_of
from terzetto.emulation.emulator import Game
from terzetto.osd.pages import Item, Page, View
from terzetto.session.host import Host
from terzetto.storage.states.store import FIRST_EARLIER, SLOT_NUMBERS, Slot
from terzetto.video.filters import FILTERS

SLOT_COLUMNS, MOST_TILES = 4, 12

PageMaker = Callable[[Game], Page]


class QuickMenu:
    """`show` gets what is to be seen after each change, or None once the menu has closed."""

    def __init__(self, host: Host, show: Callable[[View | None], None]) -> None:
        self._host, self._show, self.tr = host, show, host.remote.tr
        self._remote = host.remote
        self._trail: list[tuple[PageMaker, int]] = []  # each open page, and its selected item
        self._was_paused = False

    @property
    def is_open(self) -> bool:
        return bool(self._trail)

    def toggle(self) -> None:
        if self.is_open:
            self.close()
        elif self._remote.emulator.game:
            self._was_paused = self._remote.emulator.run_state.paused
            self._host.set_paused(True)
            self._enter(self._main_page)

    def close(self) -> None:
        if self.is_open:
            self.dismiss()
            self._host.set_paused(self._was_paused)

    def dismiss(self) -> None:
        """Go away without touching the game, which someone else has resumed or ended."""
        self._trail.clear()
        self._show(None)

    def step(self, step: Step) -> None:
        if not (self._trail and (game := self._remote.emulator.game)):
            return
        make_page, selected = self._trail[-1]
        page = make_page(game)
        item = page.items[selected % len(page.items)]
        if step is Step.BACK:
            self._back()
        elif step is Step.ACCEPT:
            if accept := item.accept or (item.adjust and partial(item.adjust, 1)):
                accept()
        elif item.adjust and step in (Step.LEFT, Step.RIGHT):
            item.adjust(1 if step is Step.RIGHT else -1)
        else:
            self._trail[-1] = make_page, _neighbour(page, selected, step)
        self.refresh()

    def refresh(self) -> None:
        if self._trail and (game := self._remote.emulator.game):
            make_page, selected = self._trail[-1]
            page = make_page(game)
            hint = self.tr("Enter or (A): choose     Esc or (B): back")
            self._show(View(page, selected % len(page.items), hint))

    def _enter(self, make_page: PageMaker, selected: int = 0) -> None:
        self._trail.append((make_page, selected))
        self.refresh()

    def _back(self) -> None:
        if len(self._trail) > 1:
            self._trail.pop()
        else:
            self.close()

    def _resuming(self, action: Callable[[], None] = lambda: None) -> Callable[[], None]:
        def accept() -> None:
            self._was_paused = False
            self.close()
            action()

        return accept

    def _command(self, name: str) -> Callable[[], None]:
        return partial(self._host.run, name)

    def _main_page(self, game: Game) -> Page:
        host, tr = self._host, self.tr
        settings = host.choices.current
        volume = tr("Muted") if settings.sound.muted else f"{settings.sound.volume}%"
        record = tr("Stop recording") if host.is_recording else tr("Record")
        undo_load = Item(tr("Undo the load"), self._resuming(self._remote.undo_load))
        undo_save = Item(tr("Undo the save"), self._resuming(self._remote.undo_save))
        items = [
            Item(tr("Back to the game"), self._resuming()),
            *self._answers(),
            Item(tr("Save state"), partial(self._read_slots, to_save=True)),
            Item(tr("Load state"), partial(self._read_slots, to_save=False)),
            *[undo_save] * game.states.can_undo_save,
            *[undo_load] * game.states.can_undo_load,
            *[Item(tr("Change disc"), self._choose_disc)]
            * (len(game.discs.paths) > 1 or len(game.discs.joined) > 1),
            Item(tr("Filter"), None, tr(FILTERS[settings.video.filter].title), self._next_filter),
            Item(tr("Volume"), None, volume, self._next_volume),
            Item(tr("Screenshot"), self._command("screenshot")),
            Item(record, self._resuming(self._command("record"))),
            Item(tr("This game does not work"), self._troubleshoot),
            Item(tr("Quit"), self._command("quit")),
        ]
        return Page(game.discs.current.stem, tuple(items))

    def _troubleshoot(self) -> None:
        self._host.run("troubleshoot")
        self._trail[-1] = self._main_page, 0  # the answers are about to appear at the top

    def _answers(self) -> Iterator[Item]:
        for notice in self._remote.emulator.notices.current:
            for action in notice.actions:
                answer = self._resuming(partial(self._remote.answer, notice, action))
                yield Item(self.tr(action.title), answer, note=notice.text)

    def _next_filter(self, direction: int) -> None:
        names, current = self._host.filters, self._host.choices.current.video.filter
        place = names.index(current) + direction if current in names else 0
        self._host.choices.change("video", filter=names[place % len(names)])

    def _next_volume(self, direction: int) -> None:
        self._host.choices.change(
            "sound", volume=self._host.choices.current.sound.turned(direction), muted=False
        )

    def _choose_disc(self) -> None:
        self._enter(self._disc_page)

    def _disc_page(self, game: Game) -> Page:
        items = []
        for number, path in enumerate(game.discs.paths, 1):
            title = self.tr("Disc {0}").format(number)
            if path == game.discs.current:
                items.append(Item(title, None, self.tr("In the drive")))
            else:
                items.append(Item(title, self._resuming(partial(self._remote.swap_disc, path))))
        if len(game.discs.joined) > 1:
            items.append(Item(self.tr("Separate a disc"), partial(self._enter, self._joined_page)))
        return Page(self.tr("Change disc"), tuple(items))

    def _joined_page(self, game: Game) -> Page:
        items = [
            Item(name_of(disc), self._resuming(partial(self._remote.separate_disc, disc)))
            for disc in game.discs.joined
        ]
        return Page(self.tr("Which is another game?"), tuple(items))

    def _read_slots(self, to_save: bool) -> None:
        asked_at = list(self._trail)

        def enter(slots: list[Slot]) -> None:
            if self._trail != asked_at:  # the player has moved on
                return
            if to_save:
                self._enter_slots([slots[number] for number in SLOT_NUMBERS], to_save)
            else:
                self._enter_slots(slots[:FIRST_EARLIER], to_save, slots[FIRST_EARLIER:])

        self._remote.front.when_done(self._remote.emulator.slots(), enter)

    def _enter_slots(self, slots: list[Slot], to_save: bool, earlier: Sequence[Slot] = ()) -> None:
        tr, remote, items = self.tr, self._remote, []
        use = remote.save_state if to_save else remote.load_state
        for slot in slots:
            is_usable = to_save or slot.saved_at is not None
            accept = self._resuming(partial(use, slot.number)) if is_usable else None
            title, detail = remote.name_of(slot.number), remote.describe(slot)
            items.append(Item(title, accept, detail, picture=slot.thumbnail))
        if earlier:
            show = partial(self._enter_slots, list(earlier[:MOST_TILES]), to_save)
            detail = tr("{0} to choose from").format(len(earlier))
            items.append(Item(tr("Left off earlier"), show, detail, picture=earlier[0].thumbnail))
        page = Page(tr("Save state") if to_save else tr("Load state"), tuple(items), SLOT_COLUMNS)
        self._enter(lambda _: page, _likeliest(slots, to_save))


def _likeliest(slots: list[Slot], to_save: bool) -> int:
    """To load, the newest. To save, the first that is empty, or else the oldest."""
    ages = [slot.saved_at or 0 for slot in slots]
    return ages.index(min(ages) if to_save else max(ages))


def _neighbour(page: Page, selected: int, step: Step) -> int:
    """Wraps round at each edge."""
    if step in (Step.LEFT, Step.RIGHT):
        line = range(len(page.items)) if page.columns > 1 else range(selected, selected + 1)
    else:
        line = range(selected % page.columns, len(page.items), page.columns)
    place = line.index(selected) if selected in line else 0
    return line[(place + (1 if step in (Step.RIGHT, Step.DOWN) else -1)) % len(line)]
