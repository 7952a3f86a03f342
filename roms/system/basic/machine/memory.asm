; PEEK, POKE, WAIT, CALL, USR and PDL.

; ---- function_peek
; FAC = the byte at FAC. It leaves ADDRESS alone, which may be that of a POKE in progress.
; Uses:  A, X, Y, COPY_FROM
function_peek:
    jsr fac_to_word
    sty COPY_FROM
    sta COPY_FROM + 1
    ldy #0
    lda (COPY_FROM),y
    jmp float_byte

#piece
; ---- statement_poke
; POKE address,byte.
; Uses:  A, X, Y
statement_poke:
    jsr evaluate_address_and_byte
    txa
    ldy #0
    sta (ADDRESS),y
    rts

#piece
; ---- statement_wait
; WAIT address,mask[,flip] ends when a bit of the mask is set in the byte XOR flip.
; Uses:  A, X, Y, TARGET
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
; ---- statement_call, call_address
; CALL address. The routine starts with the address in A:Y and X = 0, and finds only the main loop's
; return address on the stack. At call_address, xval looks where it is going.
; Uses:  A, X, Y, and whatever the routine does
statement_call:
    jsr evaluate_address
    ldx #0
call_address:
    jmp (ADDRESS)

#piece
; ---- function_usr
; Calls the program's own routine, which takes FAC and must leave a number there.
; Uses:  A, X, Y, and whatever the routine does
function_usr:
    jsr USR_JUMP
    jmp require_number

#piece
; ---- function_pdl
; FAC = the position of paddle FAC.
; Uses:  A, X, Y
function_pdl:
    jsr fac_to_byte
    jsr PREAD
    jmp float_unsigned_byte
