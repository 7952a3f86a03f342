; Choosing the input and output devices.

; ---- use_keyboard (SETKBD, $FE89), use_input_slot (INPORT, $FE8B)
; Points the input hook at the keyboard, or at $Cn00 for slot n.
; In:    A the slot, where 0 means the keyboard, at use_input_slot
; Uses:  A, X, Y
#entry $FE89 SETKBD
use_keyboard:
    lda #0
#entry $FE8B INPORT
use_input_slot:
    ldy #<await_key
    ldx #INPUT_HOOK
    bne use_output_slot.set_hook ; always

#piece
; ---- use_screen (SETVID, $FE93), use_output_slot (OUTPORT, $FE95)
; Points the output hook at the screen, or at $Cn00 for slot n.
; In:    A the slot, where 0 means the screen, at use_output_slot
; Uses:  A, X, Y
#entry $FE93 SETVID
use_screen:
    lda #0
#entry $FE95 OUTPORT
use_output_slot:
    ldy #<show_character
    ldx #OUTPUT_HOOK
.set_hook:
    and #$0F
    beq .page
    ldy #0
    eor #$C0 ^ (show_character >> 8)
.page:
    eor #>show_character        ; await_key is in the same page
    sta 1,x
    sty 0,x
    rts
