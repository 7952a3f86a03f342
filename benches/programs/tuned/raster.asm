; A demo that finds the beam on the floating bus, and then changes the video mode on every line.

start:
    lda #0x7e
    sta 0x2000
.frame:
    lda GRAPHICS
    cmp #0x7e
    bne .frame
    ldx #192
.line:
    bit GRAPHICS+1
    ldy #4
.left:
    dey
    bne .left
    bit GRAPHICS
    lda 0xd000,x
    sta 0x4000,x
    ldy #3
.right:
    dey
    bne .right
    dex
    bne .line
    beq .frame
