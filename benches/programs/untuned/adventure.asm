; An interpreter of byte codes: dispatch by RTS, operands after the JSR, BRK as a system call, and
; undocumented opcodes. Its story is the ROM's bytes.

value = 0xed
VARIABLES = 0x0300

start:
    lda #<service
    sta 0x03f0
    lda #>service
    sta 0x03f1
.story:
    lda #0
    sta from
    lda #0xd0
    sta from+1
.next:
    jsr fetch
    jsr perform
    lda from+1
    cmp #0xf8
    bcc .next
    bcs .story

fetch:
    ldy #0
    byte 0xb3, from ; LAX (from),Y
    inc from
    bne .done
    inc from+1
.done:
    rts

perform:
    and #7
    tax
    lda .highs,x
    pha
    lda .lows,x
    pha
    rts
.lows:
    byte <(get-1), <(put-1), <(add-1), <(skip-1), <(multiply-1), <(say-1), <(tally-1), <(get-1)
.highs:
    byte >(get-1), >(put-1), >(add-1), >(skip-1), >(multiply-1), >(say-1), >(tally-1), >(get-1)

get:
    jsr variable
    lda VARIABLES,x
    sta value
    rts
put:
    jsr variable
    lda value
    sta VARIABLES,x
    rts
add:
    jsr fetch
    adc value
    sta value
    rts
skip:
    byte 0xc7, value ; DCP value
    bcc fetch
    rts
multiply:
    jsr fetch
    sta temp
    lda #0
    ldx #8
.bit:
    lsr temp
    bcc .zero
    adc value
.zero:
    ror a
    dex
    bne .bit
    sta value
    rts
say:
    jsr show_text
    byte 0xd7, 0xc5, 0xd3, 0xd4, 0xa0, 0
    rts
tally:
    lda value
    cmp #0xf0
    bcc .later
    byte 0, 0 ; BRK
.later:
    rts

variable:
    jsr fetch
    and #0x3f
    tax
    rts

; Shows the text that follows the call, and returns past it.
show_text:
    pla
    sta to
    pla
    sta to+1
    ldy #0
.letter:
    inc to
    bne .same_page
    inc to+1
.same_page:
    lda (to),y
    beq .end
    ldx column
    sta 0x0400,x
    inc column
    jmp .letter
.end:
    lda to+1
    pha
    lda to
    pha
    rts

; The Monitor has pulled what BRK pushed, and left the address at $3A.
service:
    lda #5
    jsr add_score
    jmp (0x3a)
