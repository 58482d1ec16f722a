"""The audio DSP. Its program runs from address 0 to a SLEEP once for each sample, a "frame".

`translate` turns instruction words into simple steps, once. `execute` runs those, and `frames`
does so late and in batches, catching up whenever the CPU accesses the DSP.
"""
