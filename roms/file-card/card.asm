; The ROM of the file card in slot 6, which stands in for DOS 3.3.
;
; The work is done by the card itself, in src/machine/files. Every entry hands it the registers,
; and it knows the entry by the return address. It answers with new registers and where to go on.

; The card's registers. Storing PORT_S sets it to work.
PORT_A    = $C6F0
PORT_X    = $C6F1
PORT_Y    = $C6F2
PORT_S    = $C6F3
PORT_NEXT = $C6F4           ; 2 bytes

; ---- boot ($C600)
; Starts BASIC. The other entries follow, three bytes apart, from $C608 to $C61D; $C620 returns.
; Uses:  A, X, Y
#at $C600
boot:
    bit $20                     ; these four operands are a disk controller's signature
    lda #$00
    bit $03
    bit $3C
#at $C608
    jsr serve                   ; start BASIC afresh
    jsr serve                   ; the output hook
    jsr serve                   ; the input hook
    jsr serve                   ; a routine that the card called has returned
    jsr serve                   ; take the hooks back
    jsr serve                   ; the same, and go to BASIC's prompt
    jsr serve                   ; a call for DOS's own routines
#at $C61D
    jsr serve                   ; the card can't do as asked; the host watches this address
#at $C620
    rts

; ---- serve
; Hands the processor to the card, which drops the return address.
; In:    A, X and Y for the card
; Uses:  A, X, Y
serve:
    sta PORT_A
    stx PORT_X
    sty PORT_Y
    tsx
    stx PORT_S
    ldx PORT_S
    txs
    ldx PORT_X
    ldy PORT_Y
    lda PORT_A
    jmp (PORT_NEXT)
