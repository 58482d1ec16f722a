"""FFmpeg's own picture filters, and the way that its pixel-art scalers measure colour."""

from fractions import Fraction

import av
import numpy as np

YUV_THOUSANDTHS = np.array([[299, 587, 114], [-169, -331, 500], [500, -419, -81]])


def run_filter(colours, name, options):
    height, width, _ = colours.shape
    frame = av.VideoFrame.from_ndarray(np.ascontiguousarray(colours, np.uint8), "rgb24")
    graph = av.filter.Graph()
    source = graph.add_buffer(width=width, height=height, format="rgb24", time_base=Fraction(1))
    graph.link_nodes(source, graph.add(name, options), graph.add("buffersink")).configure()
    graph.push(frame)
    return graph.pull().to_ndarray(format="rgb24")


def to_yuv(colours):
    return np.trunc(colours @ YUV_THOUSANDTHS.T / 1000).astype(int)
