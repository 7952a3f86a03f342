; Runs in the language card, taking tiles from both banks and calling the ROM once a frame.

HOME = 0xe000

start:
    bit CARD+1
    bit CARD+1
    lda #0
    sta from
    sta to
    lda #0xd0
    sta from+1
    sta to+1
    ldx #0x30
    jsr copy_pages
    bit CARD+3
    bit CARD+3
    ldx #0
.move:
    lda image,x
    sta HOME,x
    inx
    bne .move
    jmp HOME

; Has the ROM clear the text screen.
call_rom:
    bit CARD+2
    jsr 0xfc58
    bit CARD+3
    bit CARD+3
    rts

; Nothing here depends on where it lies.
image:
    lda #0
    sta row
.line:
    ldx row
    lda ROW_LOW,x
    sta to
    lda ROW_HIGH,x
    sta to+1
    jsr random
    and #8
    tax
    lda CARD+3,x
    lda CARD+3,x
    ldy #39
.tile:
    ldx 0xf000,y
    lda 0xd100,x
    sta (to),y
    dey
    bpl .tile
    ldx row
    inc 0xf000,x
    inc row
    cpx #191
    bne .line
    lda #1
    jsr add_score
    jsr call_rom
    lda KEY
    bpl image
    sta STROBE
    bmi image
