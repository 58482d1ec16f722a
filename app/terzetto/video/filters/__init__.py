"""The filters that players choose from, in the order of the menu."""

from terzetto.video.names import choose
from terzetto.video.passes import NEAREST_PASS, SHARP_BILINEAR_PASS, Filter

FILTERS = {
    each.name: each
    for each in (
        Filter("accurate", "Accurate", (NEAREST_PASS,), whole_multiples=True),
        Filter("nearest", "Nearest", (NEAREST_PASS,)),
        Filter("sharp-bilinear", "Sharp bilinear", (SHARP_BILINEAR_PASS,), aliases=("sharp",)),
    )
}


def filter_named(text: str) -> Filter:
    aliases = {alias: each.name for each in FILTERS.values() for alias in each.aliases}
    return FILTERS[choose("filter", text, FILTERS, aliases)]
