; FOR and NEXT, worked through.
;
; FOR does not look for its NEXT. It assigns the first value, leaves a frame on the stack, and runs
; on, so the body runs at least once. NEXT finds the frame, and does all the counting and testing.
; After `10 FOR I = 1 TO 9 STEP 2` the stack holds, from its top:
;
;     S + 1     $81            the token FOR, which tells this frame from a GOSUB's
;     S + 2     10             the line, and
;     S + 4     an address     the place in it after the FOR: where NEXT goes back to
;     S + 6     an address     that of I's value; simple variables never move
;     S + 8     1              the step's sign: $FF, 0 or 1
;     S + 9     2              the step, packed
;     S + 14    9              the limit, packed
;     S + 19                   the frame of the loop or subroutine around it
;
; The limit and the step are evaluated once, so the body cannot change them. It can change I.
;
; Invariant: back to the nearest GOSUB, no two frames have the same variable. A second FOR I drops
; the first one's frame, so a program may leave a loop by GOTO any number of times.

; ---- statement_for
; FOR variable = first TO last [STEP step].
; Out:   never returns, but runs on with a new frame
statement_for:
    jsr find_real_variable
    jsr assign_to_found         ; "= first"; TARGET stays at the variable
    jsr find_loop
    bne .fresh
    jsr drop_loop               ; the variable's old loop goes, with those inside it
.fresh:
    ldx STATEMENT_STACK         ; drop our return address too, so that frames adjoin
    txs
    lda #TOKEN_TO
    jsr expect
    jsr evaluate_number
    jsr round_loop_limit
    jsr push_fac                ; the frame is built from its far end: the limit,
    ldy #1                      ; (the step, unless one is given)
    jsr float_unsigned_byte
    jsr CHRGOT
    cmp #TOKEN_STEP
    bne .push
    jsr evaluate_next_number
.push:
    jsr push_fac                ; the step,
    jsr sign_of_fac
    pha                         ; its sign,
    lda TARGET + 1
    pha                         ; the variable,
    lda TARGET
    pha
    ldy #TOKEN_FOR
    jmp push_frame              ; and the place, the line and the token

#piece
; ---- find_loop
; Finds the loop on the variable at TARGET, or the innermost if TARGET is in page 0.
; It looks no further than the first frame that is not a loop's.
; Out:   Z set if found; X the value of S at that frame, or where the search ended
; Uses:  A, X
find_loop:
    ldx STATEMENT_STACK         ; the innermost frame
.frame:
    lda STACK + FRAME_TOKEN,x
    cmp #TOKEN_FOR
    bne .done                   ; a GOSUB, an error's mark or the stack's base
    lda TARGET + 1
    beq .done                   ; a bare NEXT takes any loop
    eor STACK + FRAME_VARIABLE + 1,x ; EOR compares without changing the carry
    bne .other
    lda TARGET
    eor STACK + FRAME_VARIABLE,x
    beq .done
.other:
    txa                         ; on to the frame around this one
    adc #FOR_FRAME - 1          ; the carry is still set
    tax
    bne .frame                  ; always
.done:
    rts

#piece
; ---- statement_next
; NEXT [variable, ...].
; In:    Z set if no variable is named
; Out:   never returns, but runs on in the loop or after it
; Uses:  STATEMENT_STACK, TARGET
statement_next:
    bne .named
    ldy #0                      ; page 0 stands for any variable, and spares the search
    beq .find                   ; always
.another:
    jsr CHRGET                  ; step over the comma
.named:
    jsr find_variable
    sta TARGET
.find:
    sty TARGET + 1
    jsr find_loop
    bne .no_loop
    stx STATEMENT_STACK         ; the loops inside it are gone
    jsr step_loop
    beq .finished
    jsr go_to_frame             ; round again, from just after the FOR,
    txs                         ; with this frame on top
    jmp next_statement
.finished:
    jsr drop_loop
    jsr CHRGOT
    cmp #COMMA                  ; NEXT J,I goes on to I only when J is done
    beq .another
    jmp run_on
.no_loop:
    ldx #ERROR_NEXT_WITHOUT_FOR
    jmp raise_error

#piece
; ---- step_loop
; Adds the step to a loop's variable, and compares that with the limit.
; In:    X and STATEMENT_STACK the value of S at its frame
; Out:   Z set if the variable has passed the limit, or met it with a step of 0
; Uses:  A, Y
; Keeps: X
step_loop:
    txa                         ; the frame's numbers are packed, so they are read in place
    clc
    adc #FRAME_STEP
    ldy #>STACK
    jsr load_fac                ; FAC = the step
    lda STACK + FRAME_VARIABLE,x
    ldy STACK + FRAME_VARIABLE + 1,x
    jsr add_packed              ; FAC = the variable + the step
    jsr store_fac_at_pointer    ; rounded each time, so the errors of STEP .1 add up
    lda STATEMENT_STACK
    clc
    adc #FRAME_END_VALUE
    ldy #>STACK
    jsr compare_packed          ; A = the sign of limit - variable
    ldx STATEMENT_STACK
    clc                         ; the loop is over when that is opposite to the step's,
    adc STACK + FRAME_STEP_SIGN,x ; so that the two add up to 0
    rts
