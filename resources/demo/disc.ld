/* Lays out the disc image. A section's load address is its offset on the disc. */

SECTOR = 2048;
PROGRAM_ADDRESS = 0x10000;
disc_sectors = 64;  /* of a smaller image, chdman 0.251 makes a CHD that nothing can read */

PHDRS
{
    volume PT_LOAD;
    program PT_LOAD FLAGS(5);
    trailer PT_LOAD;
}

SECTIONS
{
    .volume 0 : { *(.volume) } :volume

    .program PROGRAM_ADDRESS : AT(SIZEOF(.volume))
    {
        *(.header) *(.text) *(.data)
        . = ALIGN(16);
    } :program

    .bss (NOLOAD) :
    {
        bss_start = .;
        *(.bss)
        . = ALIGN(16);
        bss_end = .;
    } :NONE

    /* Ends the OS component and fills the disc. */
    .trailer SIZEOF(.volume) + SIZEOF(.program) + 0x1000000 : AT(SIZEOF(.volume) + SIZEOF(.program))
    {
        *(.trailer)
        component_end = ABSOLUTE(.) - 0x1000000;
        . = ALIGN(disc_sectors * SECTOR);
    } :trailer

    /DISCARD/ : { *(.ARM.attributes) }
}

program_bytes = SIZEOF(.program);
component_bytes = component_end - component;
component_sectors = (component_bytes + SECTOR - 1) / SECTOR;
