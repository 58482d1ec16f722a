"""Keeps the sectors after a sequential reader ready, so that it waits for no disk or codec."""

import threading
from collections import OrderedDict
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor

from terzetto.disc.model import DiscError

BLOCK_SECTORS = 32
BLOCKS_AHEAD = 10  # two seconds of the double-speed drive
BLOCKS_KEPT = 48  # room for a game that streams several files in turn
STREAK = 12  # sectors in a row that make a stream; a shorter run is a look-up


class ReadAhead:
    def __init__(
        self,
        load: Callable[[range], list[bytes]],
        sector_count: int,
        prepare: Callable[[], object] | None = None,
    ) -> None:
        """`prepare` runs once on the worker, when the first stream starts."""
        self._load = load
        self._sector_count = sector_count
        self._blocks: OrderedDict[int, Future[list[bytes]]] = OrderedDict()
        self._worker = ThreadPoolExecutor(1, "disc read-ahead", prepare)
        self._lock = threading.Lock()
        self._next_sector = -1
        self._streak = 0
        self._planned_block = -1

    def read(self, sector: int) -> bytes:
        number, index = divmod(sector, BLOCK_SECTORS)
        with self._lock:
            block = self._blocks.get(number)
            if block is not None and block.cancel():  # queued behind others: do not wait for them
                del self._blocks[number]
                block = None
            self._streak = self._streak + 1 if sector == self._next_sector else 1
            self._next_sector = sector + 1
            is_stream = self._streak >= STREAK or number in self._blocks
            if is_stream and number != self._planned_block:
                self._planned_block = number
                self._plan_from(number + 1)
        # A block with damage in it fails whole, and its sound sectors must still be read.
        if block is None or isinstance(block.exception(), DiscError):
            return self._load(range(sector, sector + 1))[0]
        return block.result()[index]

    def prefetch(self, sector: int) -> None:
        with self._lock:
            self._planned_block = -1
            self._plan_from(sector // BLOCK_SECTORS)

    def close(self) -> None:
        self._worker.shutdown(cancel_futures=True)
        self._blocks.clear()

    def _plan_from(self, first_block: int) -> None:
        for number in range(first_block, first_block + BLOCKS_AHEAD):
            first = number * BLOCK_SECTORS
            sectors = range(first, min(first + BLOCK_SECTORS, self._sector_count))
            if number in self._blocks:
                self._blocks.move_to_end(number)
            elif sectors:
                self._blocks[number] = self._worker.submit(self._load, sectors)
        while len(self._blocks) > BLOCKS_KEPT:
            self._blocks.popitem(last=False)[1].cancel()
