import pytest

from terzetto.video.sharing import LINEAR, Memory, Modifier, Sharing, choose_sharing

PLAIN = Modifier(LINEAR, 1, True)
TILED, ALSO_TILED = Modifier(7, 1, True), Modifier(5, 1, True)
COMPRESSED = Modifier(8, 2, True)
KEPT_TO_ITSELF = Modifier(9, 1, False)


@pytest.mark.parametrize(
    ("offered", "has_opaque_fd", "chosen"),
    [
        ([PLAIN, COMPRESSED, KEPT_TO_ITSELF, TILED, ALSO_TILED], True, Sharing(Memory.DMA_BUF, 7)),
        ([COMPRESSED, PLAIN], True, Sharing(Memory.DMA_BUF, LINEAR)),
        ([COMPRESSED, KEPT_TO_ITSELF], True, Sharing(Memory.OPAQUE_FD)),
        ([], False, Sharing(Memory.SHARED, LINEAR)),
    ],
)
def test_tiled_comes_before_linear_before_opaque_before_shared(offered, has_opaque_fd, chosen):
    assert choose_sharing(offered, has_opaque_fd) == chosen
