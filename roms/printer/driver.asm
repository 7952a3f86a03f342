; The ROM of a printer card in slot 1.
;
; While it has the output hook, the Monitor's cursor column is the print head's column, up to 254.
; So TAB, SPC, POS and POKE 36 work across the whole page. Nothing is echoed to the screen.

CURSOR_COLUMN   = $24
POINTER         = $2A       ; 2 bytes, which the Monitor uses only while it scrolls
TEXT_POINTER    = $B8
STATEMENT_STACK = $F8
STACK           = $0100
PAPER           = $C090
BASIC_NEW_LINE  = $DAFB

; The card's own memory.
KEPT_A          = $C1F0
KEPT_X          = $C1F1
KEPT_Y          = $C1F2
LEAD_IN         = $C1F3     ; Ctrl-I or ESC while a command is under way, or else 0
NUMBER          = $C1F4     ; the command's digits so far
WIDTH           = $C1F5     ; 0 stands for USUAL_WIDTH

USUAL_WIDTH     = 80
CONTROL_I       = $89
FORM_FEED       = $8C
RETURN          = $8D
ESCAPE          = $9B
SPACE           = $A0

; ---- print ($C100)
; The printer as an output device.
; In:    A = the character
; Out:   CURSOR_COLUMN = the next character's column
; Uses:  POINTER
; Keeps: A, X, Y
#at $C100
print:
    sta KEPT_A
    stx KEPT_X
    sty KEPT_Y
    ora #$80
    ldx LEAD_IN
    bne .command
    cmp #CONTROL_I
    beq .lead_in
    cmp #ESCAPE
    beq .lead_in
    cmp #FORM_FEED
    beq .new_line
    cmp #RETURN
    bne .strike
    jsr is_for_comma
    bcc .new_line
    lda WIDTH
    bne .width_known
    lda #USUAL_WIDTH
.width_known:
    sta POINTER
    lda CURSOR_COLUMN
    ora #15
    tax
    inx                         ; the next multiple of 16
    beq .new_line
    cpx POINTER
    bcs .new_line
    stx CURSOR_COLUMN
    jmp leave
.new_line:
    lda #RETURN
.strike:
    ldx KEPT_X
    ldy KEPT_Y
    jmp strike

; ESC takes one character. Ctrl-I takes digits, then one character.
.command:
    cpx #ESCAPE
    beq .end_command
    eor #"0" | $80
    cmp #10
    bcs .letter
    ldx #10
.times_ten:
    adc NUMBER
    dex
    bne .times_ten
    sta NUMBER
    jmp leave
.letter:
    cmp #"N" ^ "0"
    bne .end_command
    lda NUMBER
    sta WIDTH
.end_command:
    lda #0
.lead_in:
    sta LEAD_IN
    lda #0
    sta NUMBER
    jmp leave

; ---- is_for_comma
; From column 24 on, PRINT's comma asks for a new line, as suits the screen. Such a RETURN is known
; by the comma at the text pointer, and by a call of BASIC_NEW_LINE on the statement's stack.
; Out:   the carry is set if this RETURN is one
; Uses:  A, X, Y, POINTER
is_for_comma:
    ldy #0
    lda (TEXT_POINTER),y
    cmp #$2C
    bne .no
    tsx
.next:
    inx
    cpx STATEMENT_STACK
    bcs .no
    lda STACK + 1,x
    cmp #$D0                    ; only the ROM counts, and a look could switch a device
    bcc .next
    sta POINTER + 1
    lda STACK,x
    sta POINTER
    ldy #0
    lda (POINTER),y
    cmp #>BASIC_NEW_LINE
    bne .next
    dec POINTER + 1             ; the byte before, as 255 past the page before
    dey
    lda (POINTER),y
    cmp #<BASIC_NEW_LINE
    bne .next
    rts
.no:
    clc
    rts

#piece
; ---- strike ($C1C0), leave
; Prints A at the cursor's column and moves on. The host watches this address.
; In:    A = the character, with bit 7 set
; Out:   CURSOR_COLUMN; A, X and Y as print's caller had them
; Uses:  A, X, Y
#at $C1C0
strike:
    sta PAPER
    cmp #RETURN
    beq .left_margin
    cmp #SPACE
    bcc leave
    ldx CURSOR_COLUMN
    inx
    cpx #255
    bcc .move
.left_margin:
    ldx #0
.move:
    stx CURSOR_COLUMN
leave:
    lda KEPT_A
    ldx KEPT_X
    ldy KEPT_Y
    rts
