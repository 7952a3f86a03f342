; Writes 3K of straight code that clears and copies the screen, then runs it while flipping pages, with
; music between frames and a joystick.

BUILT = 0x6000

start:
    lda #<BUILT
    sta to
    lda #>BUILT
    sta to+1
    ldx #0
.line:
    ldy #0
.copy:
    lda pattern,y
    sta (to),y
    iny
    cpy #15
    bne .copy
    lda #0x60
    sta (to),y
    lda ROW_LOW,x
    ldy #1
    sta (to),y
    ldy #7
    sta (to),y
    ldy #12
    sta (to),y
    lda ROW_HIGH,x
    ldy #2
    sta (to),y
    ldy #13
    sta (to),y
    eor #0x60
    ldy #8
    sta (to),y
    lda to
    clc
    adc #15
    sta to
    bcc .same_page
    inc to+1
.same_page:
    inx
    cpx #192
    bne .line
frame:
    ldy #39
.column:
    jsr random
    sta temp
    jsr BUILT
    dey
    bpl .column
    inc count
    lda count
    and #1
    tax
    sta PAGE_1,x
    jsr read_paddle
    tya
    ora #0x10
    ldy #60
    jsr tone
    jmp frame

pattern:
    lda 0x2000,y
    eor temp
    nop
    sta 0x4000,y
    and #0x7f
    sta 0x2000,y
    nop
