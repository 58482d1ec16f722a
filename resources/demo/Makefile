# Builds demo.iso with GNU binutils alone (Debian: binutils-arm-none-eabi).

CROSS = arm-none-eabi-

# Assembled as one unit, in this order: a macro or constant comes before its first use.
SOURCES = hardware.s maths.s disc.s cels.s sprites.s font.s display.s dsp.s music.s pad.s \
          scenery.s logo.s cubes.s ship.s fireworks.s main.s

demo.iso: $(SOURCES) disc.ld Makefile
	$(CROSS)as -EB -march=armv3 --fatal-warnings -o demo.o $(SOURCES)
	$(CROSS)ld -EB --fatal-warnings -T disc.ld -o demo.elf demo.o
	$(CROSS)objcopy -O binary demo.elf $@
	chmod -x $@
	$(RM) demo.o demo.elf
