"""The matrix engine: a vector times a matrix, in signed 16.16, with an optional divide by z."""

from terzetto.console.bits import divide_toward_zero, signed
from terzetto.console.clock import MICROSECOND, changes_at, now
from terzetto.console.compiler.marks import inline
from terzetto.console.machine import Machine
from terzetto.console.madam.state import MatrixEngine

MULTIPLY_4X4, MULTIPLY_3X3, MULTIPLY_AND_DIVIDE = 1, 2, 3
VECTOR = 16  # its place among the inputs
BUSY = 1  # in the status register
DIVIDE_TIME = 3 * MICROSECOND  # a multiplication alone is over before the CPU can ask


@inline
def _multiply(engine: MatrixEngine, size: int) -> None:
    for row in range(size):
        total = 0
        for column in range(size):
            total += engine.inputs[4 * row + column] * engine.inputs[VECTOR + column]
        engine.results[row] = total >> 16


@inline
def _project(engine: MatrixEngine) -> None:
    z = engine.results[2]
    scale = signed(divide_toward_zero(engine.numerator << 16, z), 32) if z else -1
    for axis in range(2):
        engine.results[axis] = (engine.results[axis] * scale) >> 16


@inline
def run_matrix_command(m: Machine, command: int) -> None:
    """Results show one command late; the OS ends a batch with command 0, which only shows them."""
    engine = m.madam.matrix
    for row in range(4):
        engine.outputs[row] = engine.results[row]
    if command == MULTIPLY_4X4:
        _multiply(engine, 4)
    elif command == MULTIPLY_3X3 or command == MULTIPLY_AND_DIVIDE:
        _multiply(engine, 3)
    if command == MULTIPLY_AND_DIVIDE:
        _project(engine)
        engine.busy_until = now(m) + DIVIDE_TIME


@inline
def matrix_status(m: Machine) -> int:
    if now(m) >= m.madam.matrix.busy_until:
        return 0
    changes_at(m, m.madam.matrix.busy_until)
    return BUSY
