; PEEK, POKE, WAIT, CALL, USR and PDL.

; ---- function_peek
; Leaves ADDRESS alone, since it may be that of a POKE in progress.
function_peek:
    jsr fac_to_word
    sty COPY_FROM
    sta COPY_FROM + 1
    ldy #0
    lda (COPY_FROM),y
    jmp float_byte

#piece
; ---- statement_poke
statement_poke:
    jsr evaluate_address_and_byte
    txa
    ldy #0
    sta (ADDRESS),y
    rts

#piece
; ---- statement_wait
; WAIT address,mask[,flip] ends when a bit of the mask is set in the byte XOR flip.
statement_wait:
    jsr evaluate_address_and_byte
    stx TARGET
    ldx #0
    cmp #COMMA
    bne .poll
    jsr evaluate_next_byte
.poll:
    txa
    ldy #0
    eor (ADDRESS),y
    and TARGET
    beq .poll
    rts

#piece
; ---- statement_call
; The routine finds only the main loop's return address on the stack.
statement_call:
    jsr evaluate_address
    jmp (ADDRESS)

#piece
; ---- function_usr
function_usr:
    jsr USR_JUMP
    jmp require_number

#piece
; ---- function_pdl
function_pdl:
    jsr fac_to_byte
    jsr PREAD
    jmp float_unsigned_byte
