"""The quick menu's pages, and moving about in them. The game is paused while it is open."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from terzetto.controls.router import Step
from terzetto.disc import disc_title
from terzetto.emulation.disc_commands import name_of
from terzetto.emulation.emulator import Game
from terzetto.osd.pages import Item, Page, View
from terzetto.session.commands import Command, Commands, InQuickMenu, plain_title
from terzetto.session.messenger import Messenger
from terzetto.session.playback import Playback
from terzetto.session.settings_store import SettingsStore
from terzetto.session.state_slots import StateSlots
from terzetto.session.video_output import VideoOutput
from terzetto.storage.states.store import FIRST_EARLIER, SLOT_NUMBERS, Slot
from terzetto.video.filters import FILTERS

SLOT_COLUMNS, MOST_TILES = 4, 12

PageMaker = Callable[[Game], Page]


class QuickMenu:
    def __init__(
        self,
        commands: Commands,
        playback: Playback,
        slots: StateSlots,
        settings: SettingsStore,
        video: VideoOutput,
        messenger: Messenger,
    ) -> None:
        self.on_change: Callable[[View | None], None] = lambda view: None  # None once it is closed
        self.commands, self._playback, self._slots = commands, playback, slots
        self._settings, self._video, self.tr = settings, video, messenger.tr
        self._open_pages: list[tuple[PageMaker, int]] = []  # each open page, and its selected item
        self._was_paused = False

    @property
    def is_open(self) -> bool:
        return bool(self._open_pages)

    def toggle(self) -> None:
        if self.is_open:
            self.close()
        else:
            self.open()

    def open(self) -> None:
        if self._playback.game and not self.is_open:
            self._was_paused = self._playback.is_paused
            self._playback.set_paused(True, announce=False)
            self._enter(self._main_page)

    def close(self) -> None:
        if self.is_open:
            self.dismiss()
            self._playback.set_paused(self._was_paused, announce=False)

    def show_notices(self) -> None:
        """Redraw for new notices. Their answers head the first page, so select its top."""
        if len(self._open_pages) == 1:
            self._open_pages[0] = self._main_page, 0
        self.refresh()

    def dismiss(self) -> None:
        """Close the menu without pausing or resuming: the game has already resumed or ended."""
        self._open_pages.clear()
        self.on_change(None)

    def step(self, step: Step) -> None:
        if not (self._open_pages and (game := self._playback.game)):
            return
        make_page, selected = self._open_pages[-1]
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
            self._open_pages[-1] = make_page, _neighbour(page, selected, step)
        self.refresh()

    def refresh(self) -> None:
        if self._open_pages and (game := self._playback.game):
            make_page, selected = self._open_pages[-1]
            page = make_page(game)
            hint = self.tr("Enter or (A): choose     Esc or (B): back")
            self.on_change(View(page, selected % len(page.items), hint))

    def _enter(self, make_page: PageMaker, selected: int = 0) -> None:
        self._open_pages.append((make_page, selected))
        self.refresh()

    def _back(self) -> None:
        if len(self._open_pages) > 1:
            self._open_pages.pop()
        else:
            self.close()

    def _resuming(self, action: Callable[[], None] = lambda: None) -> Callable[[], None]:
        def accept() -> None:
            self._was_paused = False
            self.close()
            action()

        return accept

    def _main_page(self, game: Game) -> Page:
        tr, settings = self.tr, self._settings.current
        volume = tr("Muted") if settings.sound.muted else f"{settings.sound.volume}%"
        has_discs = len(game.discs.paths) > 1 or len(game.discs.joined) > 1
        answers = list(self._answers())
        question = answers[-1].note if answers else ""  # the newest is seen as the menu opens
        items = [
            Item(tr("Back to the game"), self._resuming(), note=question),
            *answers,
            Item(tr("Save state"), partial(self._read_slots, to_save=True)),
            Item(tr("Load state"), partial(self._read_slots, to_save=False)),
            *[Item(tr("Change disc"), partial(self._enter, self._disc_page))] * has_discs,
            Item(tr("Filter"), None, tr(FILTERS[settings.video.filter].title), self._next_filter),
            Item(tr("Volume"), None, volume, self._next_volume),
            *(
                self._item_for(command)
                for command in self.commands.values()
                if command.quick_menu is not InQuickMenu.NO and command.enabled()
            ),
        ]
        return Page(disc_title(game.discs.current), tuple(items))

    def _answers(self) -> Iterator[Item]:
        for notice in self._playback.notices.current:
            for action in notice.actions:
                answer = partial(self._playback.answer, notice, action)
                yield Item(self.tr(action.title), self._resuming(answer), note=notice.text)

    def _item_for(self, command: Command) -> Item:
        run = partial(self.commands.run, command.name)
        accept = self._resuming(run) if command.quick_menu is InQuickMenu.RESUMES_GAME else run
        detail = self.tr("On" if command.checked() else "Off") if command.checked else ""
        return Item(plain_title(self.tr(command.title)), accept, detail)

    def _next_filter(self, direction: int) -> None:
        names, current = list(self._video.filters()), self._settings.current.video.filter
        place = names.index(current) + direction if current in names else 0
        self._settings.change("video", filter=names[place % len(names)])

    def _next_volume(self, direction: int) -> None:
        volume = self._settings.current.sound.stepped_volume(direction)
        self._settings.change("sound", volume=volume, muted=False)

    def _disc_page(self, game: Game) -> Page:
        items = []
        for number, path in enumerate(game.discs.paths, 1):
            title = self.tr("Disc {0}").format(number)
            if path == game.discs.current:
                items.append(Item(title, None, self.tr("In the drive")))
            else:
                items.append(Item(title, self._resuming(partial(self._playback.swap_disc, path))))
        if len(game.discs.joined) > 1:
            items.append(Item(self.tr("Separate a disc"), partial(self._enter, self._joined_page)))
        return Page(self.tr("Change disc"), tuple(items))

    def _joined_page(self, game: Game) -> Page:
        items = [
            Item(name_of(disc), self._resuming(partial(self._playback.separate_disc, disc)))
            for disc in game.discs.joined
        ]
        return Page(self.tr("Which is another game?"), tuple(items))

    def _read_slots(self, to_save: bool) -> None:
        asked_at = list(self._open_pages)

        def enter(slots: list[Slot]) -> None:
            if self._open_pages != asked_at:  # the player has moved on
                return
            if to_save:
                self._enter_slots([slots[number] for number in SLOT_NUMBERS], to_save)
            else:
                self._enter_slots(slots[:FIRST_EARLIER], to_save, slots[FIRST_EARLIER:])

        self._slots.read(enter)

    def _enter_slots(self, slots: list[Slot], to_save: bool, earlier: Sequence[Slot] = ()) -> None:
        tr, items = self.tr, []
        use = self._slots.save if to_save else self._slots.load
        for slot in slots:
            is_usable = to_save or slot.saved_at is not None
            accept = self._resuming(partial(use, slot.number)) if is_usable else None
            title, detail = self._slots.title(slot.number), self._slots.describe(slot)
            items.append(Item(title, accept, detail, picture=slot.thumbnail))
        if earlier:
            show = partial(self._enter_slots, list(earlier[:MOST_TILES]), to_save)
            detail = tr("{0} to choose from").format(len(earlier))
            items.append(Item(tr("Left off earlier"), show, detail, picture=earlier[0].thumbnail))
        page = Page(tr("Save state") if to_save else tr("Load state"), tuple(items), SLOT_COLUMNS)
        self._enter(lambda _: page, _first_choice(slots, to_save))


def _first_choice(slots: list[Slot], to_save: bool) -> int:
    """The slot selected at first: to load, the newest; to save, an empty one or else the oldest."""
    ages = [slot.saved_at or 0 for slot in slots]
    return ages.index(min(ages) if to_save else max(ages))


def _neighbour(page: Page, selected: int, step: Step) -> int:
    """The index of the item that a step leads to, wrapping round at each edge."""
    if step in (Step.LEFT, Step.RIGHT):
        line = range(len(page.items)) if page.columns > 1 else range(selected, selected + 1)
    else:
        line = range(selected % page.columns, len(page.items), page.columns)
    place = line.index(selected) if selected in line else 0
    return line[(place + (1 if step in (Step.RIGHT, Step.DOWN) else -1)) % len(line)]
