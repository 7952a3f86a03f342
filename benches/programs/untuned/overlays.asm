; Loads three levels in turn at one address, and plays each for a while.

LEVEL = 0x6000
level = 0xed
frames = 0xee

start:
    lda #2
    sta level
.load:
    ldx level
    lda lows,x
    sta from
    lda highs,x
    sta from+1
    lda #<LEVEL
    sta to
    lda #>LEVEL
    sta to+1
    ldx #1
    jsr copy_pages
.play:
    jsr LEVEL
    bit KEY
    dec frames
    bne .play
    dec level
    bpl .load
    bmi start

lows:
    byte <scroll, <rain, <swarm
highs:
    byte >scroll, >rain, >swarm

; Nothing in the levels depends on where they lie.
scroll:
    ldx #100
.line:
    lda ROW_LOW,x
    sta to
    sta from
    lda ROW_HIGH,x
    sta to+1
    sta from+1
    inc from
    ldy #0
.byte:
    lda (from),y
    sta (to),y
    iny
    cpy #39
    bne .byte
    dex
    bne .line
    rts

rain:
    lda #0
    sta count
.drop:
    jsr random
    tax
    lda ROW_LOW,x
    sta to
    lda ROW_HIGH,x
    sta to+1
    ldy count
    lda (to),y
    bmi .wet
    ora #0x88
    bne .put
.wet:
    lsr a
    bit SPEAKER
.put:
    sta (to),y
    inc count
    bpl .drop
    lda #0x10
    jmp add_score

swarm:
    lda #10
    sta sector
.bee:
    jsr random
    lsr a
    sta row
    and #0x1f
    sta column
    lda #0xf1
    jsr sprite
    dec sector
    bne .bee
    lda #40
    ldy #30
    jmp tone
