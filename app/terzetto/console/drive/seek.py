"""How long the drive takes to reach a sector. The figures are fitted to a Panasonic FZ-10's."""

import math

from terzetto.console.clock import MICROSECOND, MILLISECOND

SECTORS_READ_AHEAD = 14  # past the end of a read, into the drive's buffer
BUFFER_DELAY = 3 * MILLISECOND  # from a command to a sector that is in the buffer already
COMMAND_ALLOWANCE = 170 * MICROSECOND  # for the OS to send its next command


def first_sector_delay(sector_time: int, real_seeks: bool) -> int:
    """The least time from a read command to its first sector. Some games hang if it is 0."""
    return min(BUFFER_DELAY, sector_time) if real_seeks else sector_time - COMMAND_ALLOWANCE


def arrival_time(target: int, next_sector: int, next_due: int, now: int, sector_time: int) -> int:
    """When `target` has been read, if `next_sector` passes the head at the time `next_due`.

    The head moves, and then waits for the turning disc to bring the sector round.
    """
    distance = target - next_sector
    in_spiral = next_due + distance * sector_time
    if distance == 0 or (0 < distance < SECTORS_READ_AHEAD and in_spiral <= now):
        return in_spiral
    sectors_a_turn = _sectors_a_turn(target)
    move_ms = 17 if 0 < distance < sectors_a_turn else 15 + 6.3 * math.cbrt(abs(distance))
    earliest = now + round(move_ms * MILLISECOND) + 2 * sector_time
    return earliest + (in_spiral - earliest) % round(sectors_a_turn * sector_time)


def _sectors_a_turn(sector: int) -> float:
    """The spiral's turns grow longer towards the disc's edge."""
    return math.sqrt(99.5 + 0.0012 * sector)
