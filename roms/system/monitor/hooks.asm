; Choosing the input and output devices.

; ---- use_keyboard (SETKBD, $FE89), use_input_slot (INPORT, $FE8B)
; Points the input hook at the keyboard, or at $Cn00 for slot n.
; In:    A = the slot, where 0 means the keyboard (use_input_slot only)
; Uses:  A, X, Y
#entry $FE89 SETKBD
use_keyboard:
    lda #0
#entry $FE8B INPORT
use_input_slot:
    ldy #<await_key
    ldx #INPUT_HOOK
    bne set_hook            ; always

; ---- use_screen (SETVID, $FE93), use_output_slot (OUTPORT, $FE95)
; The same for the output hook and the screen.
#piece
#entry $FE93 SETVID
use_screen:
    lda #0
#entry $FE95 OUTPORT
use_output_slot:
    ldy #<show_character
    ldx #OUTPUT_HOOK
set_hook:
    and #$0F
    bne .card
    lda #>show_character    ; await_key is in the same page
    bne .store
.card:
    ldy #0
    ora #$C0
.store:
    sta 1,x
    sty 0,x
    rts
