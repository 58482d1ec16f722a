# The few routines that stand in for a console's ROM. Needs binutils-arm-none-eabi.

CROSS = arm-none-eabi-

all: resident.bin misc.bin rom.bin

resident.bin: ORIGIN = 0
misc.bin: ORIGIN = 0x800
rom.bin: ORIGIN = 0x03000000

%.bin: %.s Makefile
	$(CROSS)as -EB -march=armv3 --fatal-warnings -o $*.o $<
	$(CROSS)ld -EB --fatal-warnings -Ttext=$(ORIGIN) -e $(ORIGIN) -o $*.elf $*.o
	$(CROSS)objcopy -O binary $*.elf $@
	chmod -x $@
	$(RM) $*.o $*.elf
