"""The cel engine, which draws everything. It works through a list of cels a row at a time:

    ccb        reads the cel's control block
    source     unpacks a row of texels
    ink        decodes each texel, and finishes its colour as early as it pays to
    projector  finds the pixels that each texel covers
    paint      writes them, blending through `pixel_processor`'s tables

`upright` and `stamps` are the projector's rule again, arranged for speed in the two usual cases.
`timing` says how long it all takes a console, and `super_clipping` how much of it is left out.
"""
