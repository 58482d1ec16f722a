@ What makes the image a 3DO disc: volume label, ROM tags, root directory and OS component.
@
@ A console loads the component that tag 07 names and jumps to its first program. On other discs
@ that is the kernel of the operating system. Here it is the demo.

SECTOR_BYTES    = 2048
LABEL_SECTOR    = 0
TAGS_SECTOR     = 1
ROOT_SECTOR     = 2
COMPONENT_SECTOR = 3

LABEL_BYTES     = 132
TAG_BYTES       = 32
SIGNATURE_BYTES = 64
ROOT_ID         = 1

READ_ONLY       = 1 << 1
INTERNAL        = 1 << 2
LAST_ENTRY      = 3 << 30               @ of its block and of the directory

        .macro name text
0:      .ascii  "\text"
        .space  32 - (. - 0b)
        .endm

        .macro file title, type, flags, sector, bytes, sectors
        .word   READ_ONLY | \flags, ROOT_ID + 1 + \sector
        .ascii  "\type"
        .word   SECTOR_BYTES, \bytes, \sectors
        .word   1, 0                    @ interleave
        name    "\title"
        .word   0, \sector              @ a single copy
        .endm

        .section .volume, "a"

        .byte   1                       @ a volume label
        .ascii  "ZZZZZ"
        .byte   1, 0                    @ of a bootable disc
        name    "A barcarolle for three voices"
        name    "Terzetto demo"
        .ascii  "TRIO"                  @ volume ID
        .word   SECTOR_BYTES, disc_sectors
        .word   ROOT_ID, 1, SECTOR_BYTES
        .word   0, ROOT_SECTOR          @ a single copy of the root

        .org    TAGS_SECTOR * SECTOR_BYTES
        .byte   0x0F, 0x07              @ a disc's tag, for its operating system
        .space  6
        .word   COMPONENT_SECTOR - TAGS_SECTOR, component_bytes

        .org    ROOT_SECTOR * SECTOR_BYTES
root_directory:
        .word   -1, -1, 0               @ no next or previous block, no flags
        .word   2f - root_directory, 1f - root_directory
1:      file    "Disc label", "*lbl", INTERNAL, LABEL_SECTOR, LABEL_BYTES, 1
        file    "rom_tags", "    ", 0, TAGS_SECTOR, 2 * TAG_BYTES, 1
        file    "os_code", "    ", LAST_ENTRY, COMPONENT_SECTOR, component_bytes, component_sectors
2:
        .org    COMPONENT_SECTOR * SECTOR_BYTES
        .global component
component:
        .word   0, component_bytes
        .word   PROGRAM_ADDRESS, program_bytes

        .section .header, "ax"          @ the program's own header, in ARM Image Format
        nop                             @ nothing to decompress,
        nop                             @ relocate
        nop                             @ or zero
        bl      start
        swi     0x11
        .word   program_bytes
        .org    0x94
        .byte   24, 0                   @ the kernel version whose hand-off the loader should use
        .org    0xC0
        name    "Terzetto demo"
        .org    0x100

        .section .trailer, "a"
        .word   0                       @ no further programs
        .space  SIGNATURE_BYTES         @ unsigned
