; Reads eight sectors from drive 1 and writes as many to drive 2, track after track.

track = 0xed
left = 0xee

start:
    ldx #SLOT
    lda MOTOR,x
    lda #0
    sta half_track
    sta to
    sta track
.track:
    ldx #SLOT
    lda DRIVE,x
    lda READING,x
    lda track
    asl a
    jsr seek
    lda #8
    sta left
.read:
    lda left
    ora #0x40
    sta to+1
    jsr read_sector
    dec left
    bne .read
    lda DRIVE+1,x
    lda #8
    sta left
.write:
    lda #0x96
    jsr find_mark
    lda LOAD,x
    lda #0xff
    sta WRITING,x
    ora SHIFT,x
    ldy #0
.nibble:
    lda (to),y
    ora #0xaa
    bit temp
    nop
    nop
    nop
    nop
    sta LOAD,x
    ora SHIFT,x
    iny
    bne .nibble
    lda READING,x
    lda SHIFT,x
    dec to+1
    dec left
    bne .write
    inc track
    lda track
    and #31
    sta track
    jmp .track
