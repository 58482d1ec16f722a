"""The cel engine, which draws everything. It works through a list of cels a row at a time:

    ccb        reads the cel's control block
    source     unpacks a row of texels
    decoder    gives each texel its colour, as `decode_config` has worked out for the cel;
               `texel_table` keeps the results for texels of up to 8 bits
    projector  finds the pixels that each texel covers
    paint      writes them, blending through `pixel_processor`'s tables

`sprites`, `axis_aligned`, `coverage_masks` and `large_texels` are fast paths that give the same
pixels as `projector`. `coverage_masks` paints through `pixel_queue`, and the others through
`spans`. Both blend through `blending` and `all_channels`.
`batches` draws a narrow cel many rows at once, with the three `batch_` modules.
`timing` says how long a console takes to draw, `rows` charges it, and `super_clipping` says what a
console skips.
"""
