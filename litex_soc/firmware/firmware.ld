/* Code and constants stay in ROM. Data and the stack share the SRAM. */
INCLUDE soc_map.ld

ENTRY(_start)

SECTIONS {
    .text : { KEEP(*(.text.start)) *(.text .text.*) } > rom
    .rodata : { *(.rodata .rodata.* .srodata .srodata.*) } > rom
    .data : { data_start = .; *(.data .data.* .sdata .sdata.*) data_end = .; } > sram AT > rom
    .bss (NOLOAD) : { bss_start = .; *(.bss .bss.* .sbss .sbss.*) bss_end = .; } > sram
    .uncached (NOLOAD) : { *(.uncached) } > uncached
    /DISCARD/ : { *(.eh_frame) }
}

data_in_rom = LOADADDR(.data);
stack_top = ORIGIN(sram) + LENGTH(sram);
