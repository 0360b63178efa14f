# `TYPIST < KEYS` stays resident and answers INT 16h from a script of BIOS key codes.
# `TYPIST /D > SCREENS` writes out the eight text pages, and then the 8 by 16 font.
#
# Two codes are not keys. PHOTO copies the screen to the next text page. EARLY lets a program that
# only looks at the keyboard see the key after it. So does a call to DOS's idle interrupt.

.set PHOTO, 0xFFFF
.set EARLY, 0xFFFE
.set ROOM, 4096

.section .stub, "awx"
.globl start, real_stack_top
.code16
start:
    cmpb $1, %es:0x80
    jbe 1f
    cmpb $'/', %es:0x82
    je dump_pages
1:
    push %cs
    pop %ds
    mov $script, %dx
    mov $ROOM, %cx
    xor %bx, %bx
    mov $0x3F, %ah
    int $0x21
    add %ax, script_end
    mov $0x3516, %ax
    int $0x21
    mov %bx, bios
    mov %es, bios + 2
    mov $on_keyboard, %dx
    mov $0x2516, %ax
    int $0x21
    mov $on_idle, %dx
    mov $0x2528, %ax
    int $0x21
    mov $(0x100 + 512 + ROOM) / 16, %dx
    mov $0x3100, %ax
    int $0x21

dump_pages:
    pushw $0xB800
    pop %ds
    xor %dx, %dx
    mov $0x8000, %cx
    mov $1, %bx
    mov $0x40, %ah
    int $0x21
    mov $0x1130, %ax
    mov $0x0600, %bx
    int $0x10
    push %es
    pop %ds
    mov %bp, %dx
    mov $256 * 16, %cx
    mov $1, %bx
    mov $0x40, %ah
    int $0x21
    mov $0x4C00, %ax
    int $0x21

on_keyboard:
    push %si
1:
    mov %cs:next, %si
    cmp %cs:script_end, %si
    jae pass_on
    test $0xEE, %ah
    jnz pass_on
    test $0x01, %ah
    jnz look
    addw $2, %cs:next
    cmpw $EARLY, %cs:(%si)
    je 1b
    cmpw $PHOTO, %cs:(%si)
    jne 2f
    call photograph
    jmp 1b
2:
    movb $0, %cs:is_idle
    mov %cs:(%si), %ax
    pop %si
    iret

on_idle:
    push %si
1:
    mov %cs:next, %si
    cmpw $PHOTO, %cs:(%si)
    jne 2f
    addw $2, %cs:next
    call photograph
    jmp 1b
2:
    movb $1, %cs:is_idle
    pop %si
    iret

look:
    cmpw $EARLY, %cs:(%si)
    je 1f
    cmpb $0, %cs:is_idle
    je pass_on
    sub $2, %si
1:
    mov %cs:2(%si), %ax
    test %sp, %sp
    pop %si
    sti
    lret $2

pass_on:
    pop %si
    ljmp *%cs:bios

photograph:
    pusha
    push %ds
    push %es
    mov $0xB800, %ax
    mov %ax, %ds
    mov %ax, %es
    addw $0x1000, %cs:page
    mov %cs:page, %di
    xor %si, %si
    mov $2000, %cx
    cld
    rep movsw
    pop %es
    pop %ds
    popa
    ret

stub_data:
bios:
    .long 0
is_idle:
    .byte 0
page:
    .word 0
next:
    .word script
script_end:
    .word script
script:
    .space ROOM + 512
real_stack_top:

.code32
.text
